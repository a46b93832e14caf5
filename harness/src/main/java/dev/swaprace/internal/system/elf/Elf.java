package dev.swaprace.internal.system.elf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.system.text.Bytes;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Read the sections and symbols of a 64-bit ELF file. One that is damaged makes a method throw. */
public final class Elf {
  /** Hold a section's address in the program, and its place in the file. */
  public record Section(long address, int offset, int size, int link) {}

  private record Function(int name, long end) {}

  private final ByteBuffer file;
  private final Map<String, Section> sections = new HashMap<>();
  private final Map<String, Long> exported = new HashMap<>();
  private final NavigableMap<Long, Function> functions = new TreeMap<>();

  private Elf(ByteBuffer file) {
    this.file = file;
    for (int i = 0; i < (file.getShort(60) & 0xFFFF); i++) {
      int at = header(i);
      sections.put(
          string((int) file.getLong(header(file.getShort(62)) + 24) + file.getInt(at)),
          new Section(
              file.getLong(at + 16),
              (int) file.getLong(at + 24),
              (int) file.getLong(at + 32),
              file.getInt(at + 40)));
    }
  }

  /** Map an open file, or return null if it is no such ELF file. */
  public static @Nullable Elf of(int descriptor) {
    try (RandomAccessFile in = new RandomAccessFile("/proc/self/fd/" + descriptor, "r")) {
      ByteBuffer file =
          in.getChannel()
              .map(FileChannel.MapMode.READ_ONLY, 0, in.length())
              .order(ByteOrder.LITTLE_ENDIAN);
      return file.getInt(0) == 0x464C457F && file.get(4) == 2 ? new Elf(file) : null;
    } catch (IOException | RuntimeException unreadable) {
      return null;
    }
  }

  private int header(int index) {
    return (int) file.getLong(40) + 64 * index;
  }

  public ByteBuffer bytes() {
    return file;
  }

  public @Nullable Section section(String name) {
    return sections.get(name);
  }

  public String string(int offset) {
    int end = offset;
    while (file.get(end) != 0) {
      end++;
    }
    byte[] text = new byte[end - offset];
    file.get(offset, text);
    return Bytes.decode(text);
  }

  /** Give a section's content as text, or nothing. */
  public String text(String name) {
    Section section = sections.get(name);
    byte[] text = new byte[section == null ? 0 : section.size()];
    file.get(section == null ? 0 : section.offset(), text);
    return new String(text, ISO_8859_1);
  }

  /** Give the address that the code at an offset of the file has in the program. */
  public long addressOf(long offset) {
    for (int i = 0; i < file.getShort(56); i++) {
      int at = (int) file.getLong(32) + 56 * i;
      long start = file.getLong(at + 8);
      boolean code = file.getInt(at) == 1 && (file.getInt(at + 4) & 1) != 0;
      if (code && offset >= (start & -65_536) && offset < start + file.getLong(at + 32)) {
        return file.getLong(at + 16) - start + offset;
      }
    }
    return offset;
  }

  /** Give the address of a variable or function that the file exports, or 0. */
  public long exported(String name) {
    return exported.computeIfAbsent(
        name,
        unused -> {
          Section table = sections.get(".dynsym");
          ByteBuffer wanted = ByteBuffer.wrap((name + "\0").getBytes(UTF_8));
          for (int at = 0; table != null && at < table.size(); at += 24) {
            int symbol = table.offset() + at;
            int text = names(table) + file.getInt(symbol);
            if (file.getShort(symbol + 6) != 0
                && file.get(text) == wanted.get(0)
                && file.slice(text, wanted.limit()).equals(wanted)) {
              return file.getLong(symbol + 8);
            }
          }
          return 0L;
        });
  }

  private int names(Section table) {
    return (int) file.getLong(header(table.link()) + 24);
  }

  /** Give the symbol of the function at an address, or nothing if the file is stripped. */
  public String functionAt(long address) {
    Section table = sections.get(".symtab");
    if (table != null && functions.isEmpty()) {
      for (int at = table.offset(); at < table.offset() + table.size(); at += 24) {
        if ((file.get(at + 4) & 15) == 2) {
          functions.putIfAbsent(
              file.getLong(at + 8),
              new Function(
                  names(table) + file.getInt(at), file.getLong(at + 8) + file.getLong(at + 16)));
        }
      }
    }
    Map.Entry<Long, Function> found = functions.floorEntry(address);
    return found == null || address >= found.getValue().end()
        ? ""
        : string(found.getValue().name());
  }
}
