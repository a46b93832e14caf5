package dev.swaprace.internal.model.call;

import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.text.Paths;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Point at one line of source. The line is 0 where the program does not say.
 *
 * @param className empty in other languages than the JVM's
 * @param file its bare name; with no line, perhaps that of a program
 * @param position tells the calls of one line apart, as a column or a bytecode index does
 * @param path where the file lay when the target ran, if that is known
 * @param language null for the JVM's
 * @param owner null for the user's own code
 */
public record Frame(
    String className,
    String method,
    String file,
    int line,
    @Nullable Integer position,
    @Nullable String path,
    @Nullable Language language,
    @Nullable Owner owner) {
  private static final Pattern DOTS = Pattern.compile("/\\.(?=/)|/(?!\\.\\./)[^/]+/+\\.\\.(?=/)");

  /** Ends the method of a line that gave work to another thread, as in swaprace_handovers.py. */
  public static final String HANDED_OVER = " (on a thread)";

  private static final int AWAITS_PROCESS = Integer.MAX_VALUE;
  private static final Pattern NUMBERED = Pattern.compile("\\$\\d+");

  /** Say whose code it is. */
  public enum Owner {
    /** The language's standard library, or what stands in for it, such as SafeDir. */
    STANDARD,
    LIBRARY,
    TEST
  }

  public Frame(String className, String method, String file, int line) {
    this(className, method, file, line, null, null, null, null);
  }

  public static Frame of(StackTraceElement element) {
    return new Frame(
        element.getClassName(),
        element.getMethodName(),
        Objects.requireNonNullElse(element.getFileName(), element.getClassName()),
        Math.max(0, element.getLineNumber()));
  }

  /** Point into a source file, given by its path or by a name such as {@code <string>}. */
  public static Frame in(
      Language language, String source, String function, int line, int position) {
    return new Frame(
        "",
        function,
        Paths.leaf(source),
        Math.max(0, line),
        position,
        source.startsWith("<") ? null : withoutDots(source),
        language,
        null);
  }

  /** Tests often load code as {@code tests/../store.py}, which does not make it theirs. */
  private static String withoutDots(String path) {
    String shorter = path.contains("/.") ? DOTS.matcher(path).replaceFirst("") : path;
    return shorter.equals(path) ? path : withoutDots(shorter);
  }

  public Frame at(int place) {
    return new Frame(className, method, file, line, place, path, language, owner);
  }

  public Frame ownedBy(@Nullable Owner other) {
    return new Frame(className, method, file, line, position, path, language, other);
  }

  /** Add a remark to its method's name. */
  public Frame remarking(String remark) {
    return new Frame(className, method + remark, file, line, position, path, language, owner);
  }

  public boolean isHandedOver() {
    return method.endsWith(HANDED_OVER);
  }

  /** Say whether it only awaits the call. Node marks that for existing tests alone. */
  public boolean awaits() {
    return Objects.equals(position, AWAITS_PROCESS)
        || (language == Language.NODE && Objects.equals(position, 0));
  }

  /** Mark it as one that has started the call's process, and has not asked for the call. */
  public Frame awaitingProcess() {
    return at(AWAITS_PROCESS);
  }

  /** Give its file another name, and no path. */
  public Frame named(String other) {
    return new Frame(className, method, other, line, position, null, language, owner);
  }

  /** Say whether it is a bare place in a stripped program, which differs from build to build. */
  public boolean isOffset() {
    return method.startsWith("+0x");
  }

  public boolean isStandard() {
    return owner == Owner.STANDARD;
  }

  /**
   * Name the method without the numbers that compilers hand out to lambdas and anonymous classes.
   */
  public String stableMethod() {
    String name = (className.isEmpty() ? file : className) + "#" + method;
    return name.contains("$") ? NUMBERED.matcher(name).replaceAll("\\$") : name;
  }

  /** Name its function as the source does. A lambda goes by the method that it stands in. */
  public String function() {
    if (language == Language.GO) {
      // As in example.org/log.(*Logger).open.func1.
      return method
          .replaceFirst("^(.*/)?[^.]*\\.", "")
          .replaceAll("[(*)]|(\\.(func|gowrap|deferwrap)?\\d+)+$", "");
    }
    String name = method.replaceFirst("^lambda\\$(.*)\\$\\d+$", "$1").replaceFirst(" \\(.*", "");
    return name.matches("<init>|new") && language == null
        ? className.replaceFirst(".*[.$]", "")
        : name;
  }

  /** Give the path of its source file, or in Java the part below the top package. */
  public String sourcePath() {
    return language == null
        ? className.substring(0, className.lastIndexOf('.') + 1).replace('.', '/') + file
        : Objects.requireNonNullElse(path, file);
  }

  public String label() {
    return line > 0 ? file + ":" + line : file;
  }
}
