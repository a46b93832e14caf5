package dev.swaprace.internal.system.elf;

import dev.swaprace.internal.system.linux.Memory;
import dev.swaprace.internal.system.linux.Native;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Give a file's unwinding rules and source lines, through libdw. */
public final class Dwarf implements AutoCloseable {
  /** DWARF's numbers for the registers of x86_64. */
  public static final int FRAME_POINTER = 6;

  public static final int STACK_POINTER = 7;
  private static final int RETURN_ADDRESS = 16;
  private static final int READ_MAPPED = 8;

  /**
   * Say where the caller's frame starts: so far above a register. The other two are relative to
   * that start.
   *
   * @param savedFramePointer 0 if the function leaves it alone
   */
  public record Rule(int register, long offset, long returnAddress, long savedFramePointer) {}

  private final Libdw libdw = new Libdw();
  private final Memory scratch = new Memory(128);
  private final Map<Long, Optional<Rule>> rules = new HashMap<>();
  private final long elf;
  private final long unwinding;
  private @Nullable DwarfLines lines;
  private long debugging;

  /** Take a file that stays open for as long as this does. */
  public Dwarf(int descriptor) {
    libdw.number("elf_version", 1);
    elf = libdw.pointer("elf_begin", descriptor, READ_MAPPED, 0);
    unwinding = libdw.pointer("dwarf_getcfi_elf", elf);
  }

  /** Find the rule at an address. There is none for a thread's outermost frame. */
  public Optional<Rule> ruleAt(long address) {
    return rules.computeIfAbsent(address, this::readRule);
  }

  private Optional<Rule> readRule(long address) {
    if (libdw.number("dwarf_cfi_addrframe", unwinding, address, scratch.address) != 0) {
      return Optional.empty();
    }
    long frame = scratch.bytes.getLong(0);
    try {
      if (libdw.number("dwarf_frame_cfa", frame, scratch.address, scratch.address + 8) != 0
          || scratch.bytes.getLong(8) != 1) {
        return Optional.empty();
      }
      long operation = scratch.bytes.getLong(0);
      Rule rule =
          new Rule(
              (int) Native.word(operation + 8),
              Native.word(operation + 16),
              saved(frame, RETURN_ADDRESS),
              saved(frame, FRAME_POINTER));
      return Optional.of(rule)
          .filter(
              each ->
                  each.returnAddress() != 0
                      && (each.register() == FRAME_POINTER || each.register() == STACK_POINTER));
    } finally {
      libdw.number("free", frame);
    }
  }

  /** A saved register is given as two operations: the frame's start, and an offset to add. */
  private long saved(long frame, int register) {
    boolean saved =
        libdw.number(
                    "dwarf_frame_register",
                    frame,
                    register,
                    scratch.address + 16,
                    scratch.address,
                    scratch.address + 8)
                == 0
            && scratch.bytes.getLong(8) == 2;
    return saved ? Native.word(scratch.bytes.getLong(0) + 32 + 8) : 0;
  }

  /**
   * List the source lines at an address, with a further one for each inlined call, innermost first.
   */
  public List<DwarfLines.Line> linesAt(long address) {
    if (lines == null) {
      debugging = libdw.pointer("dwarf_begin_elf", elf, 0, 0);
      lines = new DwarfLines(libdw, debugging);
    }
    return lines.at(address);
  }

  @Override
  public void close() {
    libdw.number("dwarf_end", debugging);
    libdw.number("dwarf_cfi_end", unwinding);
    libdw.number("elf_end", elf);
  }
}
