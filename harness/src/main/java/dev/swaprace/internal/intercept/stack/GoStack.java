package dev.swaprace.internal.intercept.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.StackBuilder;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.elf.Elf;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.ProcessMemory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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

  /** The address of the functions' data moves between versions, within these words. */
  private static final int FIRST_GUESS = 36;

  private static final int LAST_GUESS = 56;
  private static final int FUNCTIONS_TO_CHECK = 50;

  // Offsets in its _func.
  private static final int FRAME_SIZES = 16;
  private static final int FILES = 20;
  private static final int LINES = 24;
  private static final int TABLES = 44;

  /** The standard library, in a program that was built with {@code -trimpath}. */
  private static final Pattern STANDARD =
      Pattern.compile(
          "(archive|bufio|bytes|cmd|cmp|compress|container|context|crypto|database|debug|embed|encoding|errors|expvar|flag|fmt|go|hash|html|image|index|internal|io|iter|log|maps|math|mime|net|os|path|plugin|reflect|regexp|runtime|slices|sort|strconv|strings|sync|syscall|testing|text|time|unicode|unique|vendor|weak)/");

  private static final Set<String> RUNS_TEST = Set.of("testing.tRunner", "testing.fRunner");
  private static final Pattern EXAMPLE = Pattern.compile("^[^(]*\\.(Example\\w*)(\\.func.*)?$");
  private static final Pattern TEST = Pattern.compile("(Test|Fuzz)\\S*");

  /** A closure is named after the test into which its function was inlined. */
  private static final Pattern INLINED_IN_TEST =
      Pattern.compile("(_test)?\\.(Test|Fuzz|Example)\\w*(\\.(func)?\\d+)*\\.(?=[^/]*\\.func\\d)");

  /** A test's name lies within so many bytes of the start of its {@code testing.T}. */
  private static final int SIZE_OF_TEST = 512;

  private static final int LONGEST_NAME = 4096;
  private static final int MOST_INLINED = 100;

  /**
   * Hold two addresses of the program.
   *
   * @param standard the directory of the standard library's source; empty with {@code -trimpath}
   */
  private record Anchors(long text, long functionData, String standard) {}

  private record Place(int function, int within) {}

  /** Hold a frame, with its function's full name and that of the example which it is in. */
  private record Call(Frame frame, String name, Optional<String> example) {}

  private final Map<Place, List<Call>> calls = new HashMap<>();
  private final ProcessMemory memory;
  private final Elf elf;
  private final ByteBuffer file;
  private final long bias;
  private final int table;
  private final Anchors anchors;
  private final boolean isOfTests;

  private GoStack(Image image, Image.Module main, Elf.Section section) {
    memory = image.memory;
    elf = main.binary().elf;
    file = elf.bytes();
    bias = main.bias();
    table = section.offset();
    isOfTests = image.program.endsWith(".test");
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
    long functionData =
        IntStream.rangeClosed(FIRST_GUESS, LAST_GUESS)
            .mapToLong(index -> memory.word(module + 8L * index))
            .filter(this::holdsInlinedCalls)
            .findFirst()
            .orElseThrow();
    String runtime =
        functions()
            .filter(function -> name(file.getInt(function + 4)).equals("runtime.main"))
            .mapToObj(function -> source(function, 0))
            .findFirst()
            .orElseThrow();
    return new Anchors(
        memory.word(module + TEXT) - bias,
        functionData - bias,
        runtime.replaceFirst("runtime/[^/]*$", ""));
  }

  private IntStream functions() {
    int index = part(64);
    return IntStream.range(0, (int) file.getLong(table + 8))
        .map(at -> index + file.getInt(index + 8 * at + 4));
  }

  /** Check a layout: the first call that is inlined into each function must point at a name. */
  private boolean holdsInlinedCalls(long functionData) {
    try {
      return functions()
          .map(this::inlinedCalls)
          .filter(tree -> tree != -1)
          .limit(FUNCTIONS_TO_CHECK)
          .map(tree -> memory.intAt(functionData + tree + 4))
          .allMatch(
              name -> name > 0 && name < part(40) - part(32) && file.get(part(32) + name - 1) == 0);
    } catch (ProcessMemory.Unreadable noAddress) {
      return false;
    }
  }

  /** Give the offset of a function's inlined calls in the functions' data, or -1. */
  private int inlinedCalls(int function) {
    int tables = file.getInt(function + 28);
    return tables >= 3 && (file.get(function + 43) & 0xFF) > 3
        ? file.getInt(function + TABLES + 4 * (tables + 3))
        : -1;
  }

  private String source(int function, int within) {
    int unit = file.getInt(function + 32) + value(file.getInt(function + FILES), within);
    return elf.string(part(48) + file.getInt(part(40) + 4 * unit));
  }

  private Frame.@Nullable Owner owner(String source, String function) {
    boolean standard =
        anchors.standard().isEmpty()
            ? STANDARD.matcher(source).lookingAt()
            : source.startsWith(anchors.standard());
    if (standard || source.startsWith("<") || function.startsWith("golang.org/x/sys/")) {
      return Frame.Owner.STANDARD;
    }
    return source.contains("@v") || source.contains("/vendor/") ? Frame.Owner.LIBRARY : null;
  }

  /** The fields of a {@code testing.T} differ between versions, but only one holds such a text. */
  private String testName(long test) {
    for (long at = test; at < test + SIZE_OF_TEST; at += 8) {
      try {
        long length = memory.word(at + 8);
        String text =
            length > 0 && length < LONGEST_NAME
                ? new String(memory.bytes(memory.word(at), length), UTF_8)
                : "";
        if (TEST.matcher(text).matches()) {
          return text;
        }
      } catch (ProcessMemory.Unreadable noString) {
        // Those two words are other fields.
      }
    }
    return "";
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
      String name = function == 0 ? "" : name(file.getInt(function + 4));
      if (function == 0 || name.equals("runtime.goexit")) {
        return;
      }
      int within = (int) offset - file.getInt(function);
      addWithInlined(function, within, stack);
      top += value(file.getInt(function + FRAME_SIZES), within);
      if (RUNS_TEST.contains(name)) {
        // It keeps its first argument above its return address.
        stack.inTest(testName(memory.word(top + 8)));
      }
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
    for (Call call : calls.computeIfAbsent(new Place(function, start), this::callsAt)) {
      if (stack.wantsMore()) {
        stack.add(call.frame(), call.name());
        call.example().ifPresent(stack::inTest);
      }
    }
  }

  /** List the functions that are inlined at a place, the innermost first, and then its own. */
  private List<Call> callsAt(Place place) {
    int function = place.function();
    int tree = inlinedCalls(function);
    List<Call> found = new ArrayList<>();
    for (int within = place.within(); found.size() < MOST_INLINED; ) {
      int inlined = tree == -1 ? -1 : value(file.getInt(function + TABLES + 8), within);
      long call = anchors.functionData() + bias + tree + 16L * inlined;
      String name = name(inlined < 0 ? file.getInt(function + 4) : memory.intAt(call + 4));
      String source = source(function, within);
      if (isOfTests && !source.endsWith("_test.go")) {
        name = INLINED_IN_TEST.matcher(name).replaceFirst(".");
      }
      found.add(
          new Call(
              Frame.in(Language.GO, source, name, value(file.getInt(function + LINES), within), 0)
                  .ownedBy(owner(source, name)),
              name,
              EXAMPLE
                  .matcher(source.endsWith("_test.go") ? name : "")
                  .results()
                  .map(example -> example.group(1))
                  .findFirst()));
      if (inlined < 0) {
        break;
      }
      within = memory.intAt(call + 8);
    }
    return found;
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
