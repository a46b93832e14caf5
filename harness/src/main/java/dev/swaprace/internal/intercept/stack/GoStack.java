package dev.swaprace.internal.intercept.stack;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.StackBuilder;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.elf.Elf;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.ProcessMemory;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Unwind a Go program by its own table of frame sizes and lines, which survives stripping. It reads
 * those of Go 1.20 and later.
 */
final class GoStack implements StackReader {
  private static final int MAGIC = 0xFFFFFFF1;

  // Offsets in the runtime's moduledata.
  private static final int TEXT = 22 * 8;
  private static final int FUNCTION_DATA = 40 * 8;

  // Offsets in its _func.
  private static final int FRAME_SIZES = 16;
  private static final int FILES = 20;
  private static final int LINES = 24;
  private static final int TABLES = 44;

  private static final Pattern STANDARD =
      Pattern.compile(
          "(archive|bufio|bytes|compress|context|crypto|database|debug|embed|encoding|flag|fmt|go|html|image|internal|io|iter|log|maps|mime|net|os|path|plugin|reflect|runtime|slices|sort|strings|sync|syscall|testing|text|time|vendor|golang\\.org/x/sys)[./].*");

  /** Hold two addresses of the program. */
  private record Anchors(long text, long functionData) {}

  private final ProcessMemory memory;
  private final Elf elf;
  private final ByteBuffer file;
  private final long bias;
  private final int table;
  private final Anchors anchors;

  private GoStack(Image image, Image.Module main, Elf.Section section) {
    memory = image.memory;
    elf = main.binary().elf;
    file = elf.bytes();
    bias = main.bias();
    table = section.offset();
    anchors = main.binary().learn(Anchors.class, () -> findAnchors(section.address() + bias));
  }

  static @Nullable StackReader of(Image image) {
    Image.Module main = image.main();
    Elf elf = main == null ? null : main.binary().elf;
    if (main == null || elf == null || Arch.CURRENT != Arch.X86_64) {
      return null;
    }
    Elf.Section section =
        elf.section(elf.section(".gopclntab") != null ? ".gopclntab" : ".data.rel.ro.gopclntab");
    return section == null || elf.bytes().getInt(section.offset()) != MAGIC
        ? null
        : new GoStack(image, main, section);
  }

  /**
   * No symbol is left for the moduledata, but it starts with the addresses of the table and of its
   * names.
   */
  private Anchors findAnchors(long header) {
    Elf.Section data =
        requireNonNull(
            elf.section(elf.section(".go.module") != null ? ".go.module" : ".noptrdata"));
    long module =
        LongStream.iterate(data.address() + bias, at -> at + 8)
            .limit(data.size() / 8)
            .filter(
                at ->
                    memory.word(at) == header
                        && memory.word(at + 8) == header + file.getLong(table + 32))
            .findFirst()
            .orElseThrow();
    return new Anchors(
        memory.word(module + TEXT) - bias, memory.word(module + FUNCTION_DATA) - bias);
  }

  /** Give the place in the file of the part that a field of the header leads to. */
  private int part(int field) {
    return table + (int) file.getLong(table + field);
  }

  @Override
  public void read(StoppedThread thread, StackBuilder stack) {
    Registers registers = Registers.of(thread);
    long top = registers.stackPointer();
    for (long returnTo = registers.instruction(); stack.wantsMore(); top += 8) {
      long offset = returnTo - 1 - bias - anchors.text();
      int function = functionAt(offset);
      if (function == 0 || name(file.getInt(function + 4)).equals("runtime.goexit")) {
        return;
      }
      int within = (int) offset - file.getInt(function);
      addWithInlined(function, within, stack);
      top += value(file.getInt(function + FRAME_SIZES), within);
      returnTo = memory.word(top);
    }
  }

  private int functionAt(long offset) {
    int index = part(64);
    int low = 0;
    int high = (int) file.getLong(table + 8);
    if (offset < file.getInt(index) || offset >= file.getInt(index + 8 * high)) {
      return 0;
    }
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (file.getInt(index + 8 * middle) <= offset) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return index + file.getInt(index + 8 * low + 4);
  }

  private void addWithInlined(int function, int start, StackBuilder stack) {
    int tables = file.getInt(function + 28);
    int tree =
        (file.get(function + 43) & 0xFF) > 3
            ? file.getInt(function + TABLES + 4 * (tables + 3))
            : -1;
    for (int within = start; stack.wantsMore(); ) {
      int inlined =
          tree == -1 || tables < 3 ? -1 : value(file.getInt(function + TABLES + 8), within);
      long call = anchors.functionData() + bias + tree + 16L * inlined;
      String name = name(inlined < 0 ? file.getInt(function + 4) : memory.intAt(call + 4));
      int unit = file.getInt(function + 32) + value(file.getInt(function + FILES), within);
      String source = elf.string(part(48) + file.getInt(part(40) + 4 * unit));
      stack.add(
          Frame.in(Language.GO, source, name, value(file.getInt(function + LINES), within), 0)
              .ownedBy(
                  STANDARD.matcher(name).matches() || source.startsWith("<")
                      ? Frame.Owner.STANDARD
                      : source.contains("@v") || source.contains("/vendor/")
                          ? Frame.Owner.LIBRARY
                          : null),
          name);
      if (inlined < 0) {
        return;
      }
      within = memory.intAt(call + 8);
    }
  }

  private String name(int offset) {
    return elf.string(part(32) + offset);
  }

  /**
   * Look up a place in a function, in a table of steps: a change of the value, then the length for
   * which it holds.
   */
  private int value(int steps, int within) {
    ByteBuffer in = file.duplicate().position(part(56) + steps);
    int value = -1;
    for (int end = 0; steps != 0 && end <= within; end += number(in)) {
      int change = number(in);
      value += (change >>> 1) ^ -(change & 1);
    }
    return value;
  }

  private static int number(ByteBuffer in) {
    int part = in.get();
    return (part & 127) | (part < 0 ? number(in) << 7 : 0);
  }
}
