package dev.swaprace.internal.model.call;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Say where a call comes from.
 *
 * @param label a file and line; or with no line, the program and the operation
 * @param frames innermost first, with recursion folded
 * @param command what else is known of a call that a command made
 */
public record Site(String label, List<Frame> frames, @Nullable Command command) {
  /** These change nothing in how a path is looked up, so they tell no sites apart. */
  private static final Set<Flag> UNNAMED =
      Set.of(Flag.WRITE_ONLY, Flag.NOREPLACE, Flag.EXCHANGE, Flag.NOATIME, Flag.NEW_OWNER);

  /**
   * Describe a command's call.
   *
   * @param call its operation, flags and spelling
   * @param language the program's own, if the user may have written it
   * @param noLine why the frames do not say which line of the program it is, with the remedy; or
   *     empty
   */
  public record Command(String program, String call, @Nullable Language language, String noLine) {}

  public Site(String label, List<Frame> frames) {
    this(label, frames, null);
  }

  /** Describe a call that was seen inside a JVM. */
  public static Site of(Request request, List<Frame> frames) {
    return new Site(frames.isEmpty() ? call(request) : own(frames).get(0).label(), frames);
  }

  public static Site of(List<Frame> frames, Command command) {
    List<Frame> own = own(frames);
    return new Site(
        own.stream()
            .filter(frame -> frame.line() > 0)
            .findFirst()
            .map(Frame::label)
            .orElseGet(
                () ->
                    command.program()
                        + (own.isEmpty() ? "" : " " + own.get(0).method())
                        + ": "
                        + command.call()),
        frames,
        command);
  }

  /** Write a request's operation, flags and spelling. */
  public static String call(Request request) {
    StringJoiner flags = new StringJoiner("|", "(", ")").setEmptyValue("");
    for (Flag flag : request.flags()) {
      if (!UNNAMED.contains(flag)) {
        flags.add(Words.of(flag));
      }
    }
    Spelling spelling = request.paths().get(request.paths().size() - 1).spelling();
    return Words.of(request.operation()) + flags + ", " + Words.of(spelling);
  }

  /** Leave out the frames of the standard library, unless there is no other. */
  public static List<Frame> own(List<Frame> frames) {
    List<Frame> own = new ArrayList<>(frames);
    own.removeIf(Frame::isStandard);
    return own.isEmpty() ? frames : own;
  }

  /** List the frames outside the standard library; or all, if there is no such frame. */
  public List<Frame> own() {
    return own(frames);
  }

  /** Find the frame that the label names. */
  public Optional<Frame> line() {
    return own().stream().filter(frame -> frame.line() > 0).findFirst();
  }

  /** Find the user's own nearest frame. */
  public Optional<Frame> users() {
    return frames.stream().filter(frame -> frame.owner() == null && frame.line() > 0).findFirst();
  }

  /** Say whether its frames tell it from the program's other calls. */
  public boolean hasLine() {
    return command == null ? line().isPresent() : command.noLine().isEmpty();
  }

  /** Say whether it lies in an installed program, such as git, that a line of the user's starts. */
  public boolean isInStartedProgram() {
    return !hasLine()
        && users().isPresent()
        && own().get(0).line() == 0
        && own().get(0).owner() == Frame.Owner.LIBRARY;
  }

  /** Say the same, but also of a tool such as cp, unless a shell script starts it. */
  public boolean isInOtherProgram() {
    return isInStartedProgram()
        || (command != null
            && users().filter(frame -> frame.language() != Language.SHELL).isPresent()
            && own().get(0).line() == 0
            && own().get(0).file().equals(command.program()));
  }

  /** Give the language of the code that a fix would change. */
  public Language language(Language otherwise) {
    if (command != null && !hasLine() && command.language() != null) {
      return command.language();
    }
    return line()
        .map(frame -> Objects.requireNonNullElse(frame.language(), Language.JAVA))
        .orElse(otherwise);
  }

  /**
   * Give what the search goes by. For a command it holds no frame, so that the schedules are the
   * same whether or not stacks can be read.
   */
  public String key() {
    return command != null
        ? command.call()
        : frames.isEmpty() ? label : frames.get(0).className() + " " + frames.get(0).label();
  }

  /**
   * Give what tells it from other sites with its frames. With a line that is the operation, since
   * one call of a library makes several.
   */
  public String operation() {
    return command == null
        ? (frames.isEmpty() ? label : "")
        : hasLine()
            ? command.call().replaceFirst("[(,].*", "")
            : command.program() + " " + command.call();
  }

  /** Tell this site from all others in one build of the target. */
  public String stack() {
    StringBuilder text = new StringBuilder(operation());
    for (Frame frame : own()) {
      if (!frame.isOffset()) {
        text.append(' ')
            .append(frame.className())
            .append(frame.method())
            .append(frame.label())
            .append('@')
            .append(frame.position());
      }
    }
    return text.toString();
  }

  /** Say whether its frames tell it from the other calls on its line. */
  public boolean hasPosition() {
    return line().filter(frame -> Objects.requireNonNullElse(frame.position(), 0) > 0).isPresent();
  }

  /** Say whether another is known to come from the very same place in the code. */
  public boolean isSameCallAs(Site other) {
    return hasPosition() && stack().equals(other.stack());
  }

  /**
   * Name the line that an edit would change, whoever called it. A library's is one only for one
   * line of the user's, and so is all of a program that such a line starts.
   */
  public String place() {
    return hasLine() || isInStartedProgram()
        ? Stream.concat(line().stream(), users().stream())
            .map(frame -> frame.stableMethod() + frame.label())
            .collect(joining(" "))
        : operation() + (own().isEmpty() || own().get(0).isOffset() ? "" : own().get(0).method());
  }

  /**
   * Give its place, and the line from which it was reached in the function that goes on to a later
   * call. That function decides what comes of this call's result.
   */
  public String placeBefore(Site later) {
    List<Frame> own = own();
    int shared = sharedCallers(later, Frame::label);
    return place() + (shared < own.size() ? " " + own.get(own.size() - 1 - shared).label() : "");
  }

  /**
   * Name the line that began the work which this call belongs to, given that work's first call.
   * Give nothing if this call's own stack leads there, as that of a callback or a thread does not.
   */
  public String lostCaller(Site first) {
    if (frames.isEmpty() || first.frames.isEmpty()) {
      return "";
    }
    Frame ours = outermost();
    Frame theirs = first.outermost();
    boolean named = !ours.method().startsWith("<");
    return (named ? ours.stableMethod().equals(theirs.stableMethod()) : ours.equals(theirs))
        ? ""
        : theirs.label();
  }

  private Frame outermost() {
    List<Frame> own = own();
    return own.get(own.size() - 1);
  }

  /** Count the outermost frames that another site has too, going by some part of each. */
  public int sharedCallers(Site other, Function<Frame, ?> part) {
    List<Frame> ours = own();
    List<Frame> theirs = other.own();
    int shared = 0;
    while (shared < Math.min(ours.size(), theirs.size())
        && part.apply(ours.get(ours.size() - 1 - shared))
            .equals(part.apply(theirs.get(theirs.size() - 1 - shared)))) {
      shared++;
    }
    return shared;
  }
}
