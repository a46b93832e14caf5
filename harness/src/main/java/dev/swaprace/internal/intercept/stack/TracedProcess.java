package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.JvmFrames;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.StackBuilder;
import dev.swaprace.internal.model.call.TestUnderWay;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Follow one process from an exec to the next, and read its stacks in whichever language it turns
 * out to run.
 */
final class TracedProcess {
  private static final List<Function<Image, @Nullable StackReader>> READERS =
      List.of(GoStack::of, BashStack::of, PythonStack::of, JvmStack::of, NativeStack::of);

  /** Programs in which one place makes the calls of all the lines of a script. */
  private static final Pattern INTERPRETER =
      Pattern.compile(
          "(ba|da|a|z|k|mk|fi|tcl)?sh|busybox|perl|ruby|php|lua(jit)?|[gmn]?awk|g?make|python.*|pypy|node(js)?|bun|deno|java|jspawnhelper");

  /** Programs that do the one thing that their caller's line asks. */
  private static final Pattern TOOL =
      Pattern.compile(
          "cat|ch(grp|mod|own)|cp|dd|find|grep|head|install|jspawnhelper|ln|ls|mk(dir|fifo|temp)|mv|readlink|realpath|rm|rmdir|sed|shred|sort|stat|tail|tee|test|touch|truncate|unlink");

  final Image image;

  /** Its name, without a version, which another machine may not share. */
  final String program;

  @Nullable NodeStack node;
  private @Nullable StackReader reader;
  private boolean mapped;
  private boolean runsUsersScript;
  private String test = "";

  TracedProcess(int process, Binaries binaries, Predicate<String> readable) {
    image = new Image(process, binaries, readable);
    String[] arguments = Fs.text(image.directory + "/cmdline").split("\0", 2);
    String called = Paths.leaf(arguments[0]);
    // A program can put any text there, such as what it is working on.
    program =
        (called.matches("[\\w.+-]+") ? called : Paths.leaf(image.program))
            .replaceFirst("(?<=[a-z])\\d+(\\.\\d+)+$|(?<=^python)\\d$", "");
  }

  /**
   * Read a thread's frames. Where that fails there is none, since some would pass for another site.
   */
  List<Frame> frames(StoppedThread thread) {
    List<Frame> frames = mapped ? read(thread) : List.of();
    mapped = true;
    // It may have loaded its runtime, or a library, since the last look.
    if ((frames.isEmpty() || (isNative() && image.hasMissed())) && image.refresh()) {
      reader = null;
      return read(thread);
    }
    return frames;
  }

  private List<Frame> read(StoppedThread thread) {
    image.memory.turnTo(thread.id());
    StackBuilder stack = new StackBuilder();
    test = "";
    try {
      for (int i = 0; reader == null && i < READERS.size(); i++) {
        reader = READERS.get(i).apply(image);
      }
      if (reader != null) {
        reader.read(thread, stack);
      }
      test = stack.test();
      return reader instanceof JvmStack ? JvmFrames.withLibraries(stack.frames()) : stack.frames();
    } catch (RuntimeException | InternalError notAsExpected) {
      return List.of();
    }
  }

  /**
   * Say whether it may have a line to give to a child, which says more than the child's own stack
   * may.
   */
  boolean namesItsChildren() {
    return Paths.leaf(image.program).matches("bash.*|python.*") || isUsers();
  }

  /**
   * Learn of a call's frames, and say whether they lack the user's script that Python was started
   * with, as on a library's thread or at the exit.
   */
  boolean hasLeftItsScript(List<Frame> frames) {
    runsUsersScript |=
        Site.own(frames).stream()
            .reduce((inner, outer) -> outer)
            .filter(main -> main.language() == Language.PYTHON && main.owner() == null)
            .filter(main -> main.method().equals("<module>"))
            .isPresent();
    return runsUsersScript && frames.stream().allMatch(frame -> frame.owner() != null);
  }

  /** Name the test that the latest stack showed, given a way to find its process. */
  @Nullable TestUnderWay test(IntSupplier process) {
    return test.isEmpty()
        ? null
        : new TestUnderWay(
            reader instanceof GoStack ? Language.GO : Language.RUST, test, process.getAsInt());
  }

  /** Node is read as native code only until its script has said something. */
  boolean isNative() {
    return node == null && reader instanceof NativeStack;
  }

  boolean isInterpreter() {
    return INTERPRETER.matcher(program).matches()
        || INTERPRETER.matcher(Paths.leaf(image.program)).matches();
  }

  /** Say whether its caller's line stands for all that it does. */
  boolean isTool() {
    return TOOL.matcher(program).matches() && !isUsers();
  }

  /** Say whether the user may have compiled it. */
  private boolean isUsers() {
    return !isInterpreter() && !image.program.matches("/(usr/)?s?bin/[^/]*");
  }

  /** Give the language that its user would fix it in, if it shows one. */
  @Nullable Language language() {
    Image.Module main = isUsers() ? image.main() : null;
    if (main == null) {
      return Language.ofInterpreter(program);
    }
    return main.binary().language;
  }

  /** Say why it has no line, and what would give one. */
  String whyNoLine() {
    Language language = language();
    if (language == null) {
      return isInterpreter()
          ? "Swaprace cannot read the stack of " + program + "."
          : program
              + " has no debugging symbols: install them"
              + (isTool() ? ", or call it from a bash script." : ".");
    }
    if ((language == Language.C || language == Language.RUST) && reader == null) {
      return Arch.CURRENT == Arch.X86_64
          ? "The system has no libdw: install it (libdw1, or elfutils-libs)."
          : "Native stacks are read only on x86_64.";
    }
    return switch (language) {
      case SHELL ->
          reader instanceof BashStack
              ? "bash keeps no line for a trap's text, or for a redirection of a loop or a group:"
                  + " move it to a simple command in a function."
              : program + " does not show its line: run the script with bash.";
      case PYTHON ->
          "No Python frame could be read: use CPython 3.8 to 3.15, in a build that is not"
              + " free-threaded.";
      case NODE ->
          "The call did not come through Node's fs module, or NODE_OPTIONS did not reach Node: let"
              + " it through.";
      case JAVA ->
          "No frame outside the JDK could be read: use JDK 17, 21 or 25 on x86_64, and compile with"
              + " line numbers.";
      case GO -> "No Go frame could be read: build with Go 1.20 or later, on x86_64.";
      case RUST ->
          program
              + " has no line numbers: build it with debug = true in its Cargo profile, or with"
              + " rustc -g.";
      case C -> program + " has no line numbers: build it with -g, and do not strip it.";
    };
  }
}
