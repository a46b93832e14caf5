package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.StackBuilder;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.elf.Dwarf;
import dev.swaprace.internal.system.elf.DwarfLines;
import dev.swaprace.internal.system.elf.Libdw;
import dev.swaprace.internal.system.linux.Arch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Unwind C, C++ and Rust by the rules that libdw reads from each file. */
final class NativeStack implements StackReader {
  private static final Pattern STANDARD_LIBRARY =
      Pattern.compile("(ld-|lib(c|pthread|dl|rt|stdc\\+\\+|c\\+\\+|gcc_s|std)[.-]).*");
  private static final Pattern STANDARD_SOURCE =
      Pattern.compile("^/rustc/|/lib/rustlib/|/include/c\\+\\+/|/usr/include/|/libstdc\\+\\+-v3/");
  private static final Pattern STANDARD_SYMBOL =
      Pattern.compile("_.*|(std|core|alloc)::.*|f?open(at)?(64)?");
  private static final long UNKNOWN = 0;

  /**
   * Hold what is known of each address of a file.
   *
   * @param names the whole name of the function there
   * @param frameSizes how far the frame pointer lies above the stack pointer, where that is fixed
   */
  private record Described(
      Map<Long, List<Activation>> byAddress, Map<Long, String> names, Map<Long, Long> frameSizes) {}

  private record Activation(Frame frame, Object function) {}

  /** Rust's test harness calls each test through this, and then through a closure of its name. */
  private static final String RUNS_TEST = "test::__rust_begin_short_backtrace";

  private static final Pattern CLOSURE = Pattern.compile("^\\w+::(.*)::(_closure)?$");

  private final Image image;

  private NativeStack(Image image) {
    this.image = image;
  }

  static @Nullable StackReader of(Image image) {
    return Arch.CURRENT == Arch.X86_64 && Libdw.isPresent() ? new NativeStack(image) : null;
  }

  @Override
  public void read(StoppedThread thread, StackBuilder stack) {
    Image.Module main = image.main();
    boolean stripped = main == null || !main.binary().hasSymbols();
    Registers registers = Registers.of(thread);
    long top = registers.stackPointer();
    long framePointer = UNKNOWN;
    String outermostOwn = "";
    long returnTo = registers.instruction();
    // The C library has no rule for the middle of a clone, where it has put nothing on the stack.
    if (registers.clones()) {
      returnTo = image.memory.word(top);
      top += Long.BYTES;
    }
    while (stack.wantsMore()) {
      Image.Module module = image.at(returnTo);
      if (module == null) {
        return;
      }
      long address = returnTo - 1 - module.bias();
      if (!STANDARD_LIBRARY.matcher(module.name()).matches()) {
        Described described = described(module);
        List<Activation> frames =
            described.byAddress().computeIfAbsent(address, unused -> describe(module, address));
        frames.forEach(each -> stack.add(each.frame(), each.function()));
        if (module.binary().language == Language.RUST) {
          String name =
              described
                  .names()
                  .computeIfAbsent(
                      address, unused -> Symbols.plain(module.binary().functionAt(address)));
          if (name.equals(RUNS_TEST)) {
            CLOSURE.matcher(outermostOwn).results().forEach(test -> stack.inTest(test.group(1)));
          }
          outermostOwn = frames.get(frames.size() - 1).frame().isStandard() ? outermostOwn : name;
        }
        // One offset says where to look, and further ones would say nothing.
        if (stripped && !module.binary().hasSymbols()) {
          return;
        }
      }
      Dwarf.Rule rule = module.binary().ruleAt(address).orElse(null);
      if (rule == null) {
        return;
      }
      if (rule.register() == Dwarf.FRAME_POINTER && framePointer == UNKNOWN) {
        framePointer = framePointer(thread, module, address, top);
      }
      top = (rule.register() == Dwarf.FRAME_POINTER ? framePointer : top) + rule.offset();
      framePointer =
          rule.savedFramePointer() == 0
              ? framePointer
              : image.memory.word(top + rule.savedFramePointer());
      returnTo = image.memory.word(top + rule.returnAddress());
    }
  }

  private static Described described(Image.Module module) {
    return module
        .binary()
        .learn(
            Described.class,
            () -> new Described(new HashMap<>(), new HashMap<>(), new HashMap<>()));
  }

  /**
   * To read the register takes a tracer, and longer than all the rest. But no frame of Rust's
   * standard library grows as it runs, so there it is read once for each address.
   */
  private long framePointer(StoppedThread thread, Image.Module module, long address, long top) {
    Described described = described(module);
    Long size = described.frameSizes().get(address);
    if (size != null && image.at(image.memory.word(top + size + Long.BYTES)) != null) {
      return top + size;
    }
    long read = thread.framePointer();
    List<Activation> frames = described.byAddress().getOrDefault(address, List.of());
    if (read >= top
        && !frames.isEmpty()
        && frames.stream()
            .map(Activation::frame)
            .allMatch(frame -> frame.isStandard() && frame.language() == Language.RUST)) {
      described.frameSizes().put(address, read - top);
    }
    return read;
  }

  private static List<Activation> describe(Image.Module module, long address) {
    String symbol = module.binary().functionAt(address);
    String name = Symbols.plain(symbol);
    List<Activation> frames = new ArrayList<>();
    for (DwarfLines.Line line : module.binary().linesAt(address)) {
      String function =
          line.function().isEmpty() ? name : line.function().replaceFirst("(?<=\\w)<.*", "");
      frames.add(
          new Activation(
              Frame.in(
                      line.file().endsWith(".rs") ? Language.RUST : Language.C,
                      line.file(),
                      function,
                      line.line(),
                      line.column())
                  .ownedBy(
                      STANDARD_SOURCE.matcher(line.file()).find()
                          ? Frame.Owner.STANDARD
                          : line.file().contains("/registry/src/")
                                  || line.file().contains("/vendor/")
                              ? Frame.Owner.LIBRARY
                              : null),
              List.of(line.file(), function, line.declared())));
    }
    if (!frames.isEmpty()) {
      return frames;
    }
    // A program may have lines only for the standard library that it holds, as Rust's can.
    boolean standard = STANDARD_SYMBOL.matcher(name).matches();
    String function = name.isEmpty() ? "+0x" + Long.toHexString(address + 1) : name;
    return List.of(
        new Activation(
            new Frame("", function, module.name(), 0)
                .ownedBy(standard ? Frame.Owner.STANDARD : null),
            name.isEmpty() ? function : symbol));
  }
}
