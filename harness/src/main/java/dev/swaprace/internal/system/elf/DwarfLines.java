package dev.swaprace.internal.system.elf;

import dev.swaprace.internal.system.linux.Memory;
import dev.swaprace.internal.system.linux.Native;
import dev.swaprace.internal.system.text.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Find the function, file and line of an address in a file's debugging information. */
public final class DwarfLines {
  /**
   * Hold a place in the source. The line on which its function is declared tells overloads apart.
   */
  public record Line(String function, int declared, String file, int line, int column) {}

  /** Hold some addresses of a function, and the offset of its entry. */
  private record Range(long start, long end, long entry) {}

  private static final int INLINED = 0x1D;
  private static final int FUNCTION = 0x2E;

  /** Namespaces, classes, structures and enumerations hold functions, but have no addresses. */
  private static final Set<Integer> CONTAINERS = Set.of(0x39, 0x02, 0x13, 0x04);

  private static final int COMPILED_IN = 0x1B;
  private static final int CALL_COLUMN = 0x57;
  private static final int CALL_FILE = 0x58;
  private static final int CALL_LINE = 0x59;
  private static final int ENTRY_SIZE = 32;
  private static final int MAX_DEPTH = 200;

  private final Libdw libdw;
  private final long dwarf;
  private final Memory scratch = new Memory(64);

  /** The compilation unit, and then one entry for each level of nesting. */
  private final Memory entries = new Memory(ENTRY_SIZE * (MAX_DEPTH + 1));

  private final long unit = entries.address;

  /** For each unit, since one of Rust has too many entries to go through for each address. */
  private final Map<Long, List<Range>> ranges = new HashMap<>();

  DwarfLines(Libdw libdw, long dwarf) {
    this.libdw = libdw;
    this.dwarf = dwarf;
  }

  List<Line> at(long address) {
    long row =
        dwarf != 0 && findUnit(address) ? libdw.pointer("dwarf_getsrc_die", unit, address) : 0;
    if (row == 0) {
      return List.of();
    }
    Deque<Long> scopes = new ArrayDeque<>();
    ranges
        .computeIfAbsent(libdw.pointer("dwarf_dieoffset", unit), unused -> rangesIn(unit))
        .stream()
        .filter(range -> range.start() <= address && address < range.end())
        .findFirst()
        .ifPresent(
            range ->
                enter(
                    libdw.pointer("dwarf_offdie", dwarf, range.entry(), unit + ENTRY_SIZE),
                    address,
                    scopes));
    List<Line> lines = new ArrayList<>();
    long file = libdw.pointer("dwarf_linesrc", row, 0, 0);
    int line = number("dwarf_lineno", row);
    int column = number("dwarf_linecol", row);
    for (long scope : scopes) {
      lines.add(
          new Line(
              Native.string(libdw.pointer("dwarf_diename", scope)),
              number("dwarf_decl_line", scope),
              absolute(Native.string(file)),
              line,
              column));
      if (libdw.number("dwarf_tag", scope) == FUNCTION
          || libdw.number("dwarf_getsrcfiles", unit, scratch.address, scratch.address + 8) != 0) {
        break;
      }
      long files = scratch.bytes.getLong(0);
      file = libdw.pointer("dwarf_filesrc", files, attribute(scope, CALL_FILE), 0, 0);
      line = attribute(scope, CALL_LINE);
      column = attribute(scope, CALL_COLUMN);
    }
    return lines.isEmpty()
        ? List.of(new Line("", 0, absolute(Native.string(file)), line, column))
        : lines;
  }

  private boolean findUnit(long address) {
    if (libdw.pointer("dwarf_addrdie", dwarf, address, unit) != 0) {
      return true;
    }
    // Clang writes no index of addresses.
    for (long last = 0;
        libdw.number("dwarf_get_units", dwarf, last, scratch.address, 0, 0, unit, 0) == 0;
        last = scratch.bytes.getLong(0)) {
      if (libdw.number("dwarf_haspc", unit, address) == 1) {
        return true;
      }
    }
    return false;
  }

  private List<Range> rangesIn(long parent) {
    List<Range> found = new ArrayList<>();
    long child = parent + ENTRY_SIZE;
    for (boolean more = hasChild(parent); more; more = toSibling(child)) {
      if (CONTAINERS.contains(libdw.number("dwarf_tag", child))) {
        found.addAll(rangesIn(child));
        continue;
      }
      long base = scratch.address;
      for (long at = 0;
          (at = libdw.pointer("dwarf_ranges", child, at, base, base + 8, base + 16)) > 0; ) {
        found.add(
            new Range(
                scratch.bytes.getLong(8),
                scratch.bytes.getLong(16),
                libdw.pointer("dwarf_dieoffset", child)));
      }
    }
    return found;
  }

  /** Put an entry's first child after it. */
  private boolean hasChild(long parent) {
    long child = parent + ENTRY_SIZE;
    return child <= unit + (long) ENTRY_SIZE * MAX_DEPTH
        && libdw.number("dwarf_child", parent, child) == 0;
  }

  private boolean toSibling(long entry) {
    return libdw.number("dwarf_siblingof", entry, entry) == 0;
  }

  private void enter(long entry, long address, Deque<Long> scopes) {
    int tag = libdw.number("dwarf_tag", entry);
    descend(entry, address, scopes);
    if (tag == FUNCTION || tag == INLINED) {
      scopes.add(entry);
    }
  }

  /**
   * Collect the functions that hold an address, innermost first. libdw's own search does not enter
   * namespaces.
   */
  private boolean descend(long parent, long address, Deque<Long> scopes) {
    long child = parent + ENTRY_SIZE;
    for (boolean more = hasChild(parent); more; more = toSibling(child)) {
      if (CONTAINERS.contains(libdw.number("dwarf_tag", child))) {
        if (descend(child, address, scopes)) {
          return true;
        }
      } else if (libdw.number("dwarf_haspc", child, address) == 1) {
        enter(child, address, scopes);
        return true;
      }
    }
    return false;
  }

  private int number(String function, long subject) {
    return libdw.number(function, subject, scratch.address) == 0 ? scratch.bytes.getInt(0) : 0;
  }

  private int attribute(long entry, int name) {
    return number(
        "dwarf_formudata", libdw.pointer("dwarf_attr", entry, name, scratch.address + 16));
  }

  private String absolute(String file) {
    String directory =
        Native.string(
            libdw.pointer(
                "dwarf_formstring",
                libdw.pointer("dwarf_attr", unit, COMPILED_IN, scratch.address + 16)));
    return file.startsWith("/") || directory.isEmpty()
        ? file
        : Paths.join(directory, file.replaceFirst("^(\\./)+", ""));
  }
}
