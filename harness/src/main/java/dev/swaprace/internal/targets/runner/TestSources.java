package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** Tell the code of tests from production code, in other languages than the JVM's. */
public final class TestSources {
  private static final int MAX_SOURCE_BYTES = 4 << 20;

  private static final Pattern NAME =
      Pattern.compile(
          String.join(
              "|",
              "test_.*\\.py|(conftest|tests?)\\.py|.*_test\\.py",
              "test(?i:util|helper|support)s?\\.(py|[cm]?[jt]sx?)",
              "(.*[-._](test|spec)|test(-.*)?|(jest|vitest)[-.].*|setupTests|global[-_]?(?i:setup|teardown))\\.[cm]?[jt]sx?",
              ".*_test\\.go",
              "(.*_)?tests?\\.rs",
              "(test[-_].*|.*[-_](unit)?tests?|tests?)\\.(c|cc|cpp|cxx|sh|bash)",
              ".*\\.bats"));
  private static final Pattern DIRECTORY = Pattern.compile("(^|/)(tests?|__tests__|__mocks__)/");

  /** Such a directory may also hold production code, as for a specification. */
  private static final Set<String> MAYBE_OF_TESTS = Set.of("spec", "specs", "e2e");

  private static final int MAX_DEPTH = 3;

  /** In Go, a file with a function that takes a test holds helpers of tests, whatever its name. */
  private static final Pattern GO_HELPER =
      Pattern.compile("(?m)^func [^{]*\\btesting\\.(T|TB|B|F)\\b");

  /** vitest's tests may stand at the end of the file that they test. */
  private static final String IN_SOURCE = "if (import.meta.vitest)";

  private final Map<String, Optional<IntPredicate>> inline = new ConcurrentHashMap<>();
  private final Map<String, Boolean> ofTests = new ConcurrentHashMap<>();
  private final Set<String> named = ConcurrentHashMap.newKeySet();
  private final String project;

  /** Take the project's directory. */
  public TestSources(String project) {
    this.project = project;
  }

  /** Learn of a file that a runner loads to set tests up, and say whether that is news. */
  public boolean add(String path) {
    return named.add(path);
  }

  /** Say whether a file has a name that tests have. */
  public static boolean isNamedAsTest(String name) {
    return NAME.matcher(name).matches();
  }

  /** Decide by a file's name, and by the way to it from the project. */
  public boolean isTestFile(String path) {
    return named.contains(path)
        || isNamedAsTest(Paths.leaf(path))
        || (path.startsWith("/")
            && (DIRECTORY.matcher(Paths.relative(project, path)).find()
                || Paths.upFrom(path)
                    .filter(above -> MAYBE_OF_TESTS.contains(Paths.leaf(above)))
                    .anyMatch(above -> ofTests.computeIfAbsent(above, this::holdsNodesTests))));
  }

  private boolean holdsNodesTests(String directory) {
    return !Paths.within(project, directory)
        && Fs.stat(Paths.join(Paths.parent(directory), "package.json")).exists()
        && hasTestWithin(directory, MAX_DEPTH);
  }

  private static boolean hasTestWithin(String directory, int depth) {
    return depth > 0
        && Fs.names(directory).stream()
            .anyMatch(
                name ->
                    isNamedAsTest(name) || hasTestWithin(Paths.join(directory, name), depth - 1));
  }

  /** Decide for a frame of the project's own, given the file of the test that is running. */
  public boolean holds(Frame frame, String testFile) {
    String path = frame.sourcePath();
    if (isTestFile(path)) {
      return true;
    }
    if (frame.path() == null) {
      // A runner such as bats turns each file of tests into a script in the temp directory.
      return frame.language() == Language.SHELL && frame.file().equals(Stacks.GENERATED);
    }
    return inline
        .computeIfAbsent(path, unused -> inlineTests(frame))
        .map(lines -> lines.test(frame.line()))
        .orElseGet(() -> testFile.equals(path));
  }

  /** Say whether a frame shows that a runner is at work. Go and Rust compile tests only for one. */
  public boolean isUnderRunner(Frame frame) {
    boolean compiled = frame.language() == Language.GO || frame.language() == Language.RUST;
    return Adapters.runsTests(frame) || (compiled && frame.owner() == null && holds(frame, ""));
  }

  /** Give the lines of a file that are its tests', if its text decides that. */
  private static Optional<IntPredicate> inlineTests(Frame frame) {
    String path = frame.sourcePath();
    if (frame.language() == Language.RUST) {
      return Optional.of(RustTests.linesOf(path, TestSources::source));
    }
    if (frame.language() == Language.GO) {
      boolean isHelper = GO_HELPER.matcher(source(path)).find();
      return Optional.of(line -> isHelper);
    }
    String text = frame.language() == Language.NODE ? source(path) : "";
    int start = text.indexOf(IN_SOURCE);
    return start < 0 ? Optional.empty() : Optional.of(new Lines(text).add(start, text.length()));
  }

  private static String source(String path) {
    return Objects.requireNonNullElse(Fs.smallFile(path, MAX_SOURCE_BYTES), "");
  }
}
