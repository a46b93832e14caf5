package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.internal.targets.runner.Adapters;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestSources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tell production code from tests and libraries, and apply {@code --include} and {@code --exclude}.
 */
public final class ProjectCode {
  private static final Pattern TOOLS_SCRIPT = Pattern.compile("/(libexec|bats-[^/]*)/|/bin/bats$");

  /** Match a package or a class in Java, a source file, or one line of it. */
  private record Pick(String prefix, Glob glob) {
    Pick(String text) {
      this(text.replaceFirst("[.*]*$", ".").replace('$', '.'), new Glob(text));
    }

    boolean matchesClass(String name) {
      return (name.replace('$', '.').replace('#', '.') + ".").startsWith(prefix);
    }

    boolean matchesFile(String path) {
      return glob.matchesFileOrAbove(path);
    }
  }

  private record InTest(Frame frame, String testFile) {}

  private record Owned(Frame frame, boolean runsTests) {}

  private static final List<String> SYSTEM_PLACES =
      List.of(
          "/usr/bin",
          "/bin",
          "/usr/sbin",
          "/usr/local/bin",
          "/usr/lib",
          "/usr/lib64",
          "/usr/lib/x86_64-linux-gnu",
          "/usr/lib/aarch64-linux-gnu");

  private final Map<String, Boolean> installed = new ConcurrentHashMap<>();
  private final Map<InTest, Owned> owners = Collections.synchronizedMap(new Recent<>());
  private final KnownClasses classes = new KnownClasses();
  final Spies spies = new Spies();
  private final TestSources tests;
  private final ProgramFiles programFiles;
  final TempNames tempNames;
  final MadeUpNames madeUpNames;
  private final String here;
  private final List<Pick> included;
  private final List<Pick> excluded;

  /** Take the project's directory, and packages, classes or globs of source files. */
  public ProjectCode(String here, List<String> include, List<String> exclude) {
    this.here = here;
    tests = new TestSources(here);
    programFiles = new ProgramFiles(here);
    Predicate<String> isOthers = path -> tests.isTestFile(path) || programFiles.isInstalled(path);
    tempNames = new TempNames(here, isOthers);
    madeUpNames = new MadeUpNames(here, isOthers);
    included = include.stream().map(text -> new Pick(relative(text))).toList();
    excluded = exclude.stream().map(text -> new Pick(relative(text))).toList();
  }

  /** Learn the class path of some tests. */
  void learn(List<String> classPath) {
    classes.learn(classPath);
  }

  public String here() {
    return here;
  }

  private String relative(String path) {
    return Paths.within(path, here) ? Paths.below(path, here) : path;
  }

  /** Decide for a call, given the file of the test that is running. */
  public Maker makerOf(Site site, String testFile) {
    List<Frame> all =
        marked(
            site.command() == null
                ? site.frames()
                : site.frames().stream().map(classes::owned).toList(),
            testFile);
    List<Frame> frames = spies.without(all, site.operation());
    String label =
        frames.size() == all.size() || site.command() == null
            ? site.label()
            : Site.of(frames, site.command()).label();
    int test =
        IntStream.range(0, frames.size())
            .filter(i -> frames.get(i).owner() == Frame.Owner.TEST)
            .findFirst()
            .orElse(frames.size());
    int entry =
        IntStream.range(0, test).filter(i -> frames.get(i).owner() == null).max().orElse(-1);
    // Whether the framework is seen to await a test that returns its promise differs from run to
    // run.
    Frame caller =
        frames.stream()
            .skip(test)
            .findFirst()
            .filter(frame -> !(frame.awaits() && Adapters.runsTests(frame)))
            .orElse(null);
    List<Frame> inTest = caller == null ? List.of() : frames.subList(test, frames.size());
    boolean handedOver = caller != null && caller.isHandedOver();
    if (entry >= 0 && !loadsALibrary(frames)) {
      return new Maker(
          Maker.Party.PRODUCTION,
          new Site(label, forStarter(frames.subList(0, entry + 1)), site.command()),
          handedOver ? List.of() : inTest,
          handedOver ? caller : null);
    }
    Site whole = new Site(label, frames, site.command());
    if (handedOver || frames.stream().anyMatch(frame -> frame.owner() == null)) {
      return new Maker(Maker.Party.BYSTANDER, whole, List.of());
    }
    // A shell loses no frame, so a call of its with no line of the project is its runner's.
    boolean isWhole = frames.stream().anyMatch(frame -> frame.language() == Language.SHELL);
    return (caller == null && !isWhole) || (caller != null && caller.awaits())
        ? new Maker(Maker.Party.STRAY, whole, inTest)
        : new Maker(Maker.Party.TEST, whole, List.of());
  }

  /**
   * A library's class may unpack its native code as it is loaded. That is no work on a user's
   * files, and each attack on it would take a new JVM.
   */
  private static boolean loadsALibrary(List<Frame> frames) {
    return frames.stream()
        .takeWhile(frame -> frame.owner() != null)
        .anyMatch(
            frame -> frame.owner() == Frame.Owner.LIBRARY && frame.method().equals("<clinit>"));
  }

  /**
   * A script that production code has written, such as a hook, works for the line that starts it.
   */
  private static List<Frame> forStarter(List<Frame> frames) {
    Predicate<Frame> written = frame -> frame.file().equals(Stacks.GENERATED);
    return written.test(frames.get(frames.size() - 1))
        ? List.copyOf(frames)
        : frames.stream()
            .map(frame -> written.test(frame) ? frame.ownedBy(Frame.Owner.LIBRARY) : frame)
            .toList();
  }

  /** Mark each frame, and leave out whatever started the tests. */
  private List<Frame> marked(List<Frame> read, String testFile) {
    List<Frame> frames = new ArrayList<>();
    int outermostTest = -1;
    for (Frame frame : read) {
      Owned owned = owners.computeIfAbsent(new InTest(frame, testFile), this::owned);
      frames.add(owned.frame());
      outermostTest =
          frames.get(frames.size() - 1).owner() == Frame.Owner.TEST ? frames.size() : outermostTest;
      if (owned.runsTests()) {
        break;
      }
    }
    Language ofTest = Language.ofSource(testFile);
    // Code that goes on after an await, or on a thread, may start a program with no test in sight.
    return outermostTest > 0
        ? frames.subList(0, outermostTest)
        : frames.stream()
            .takeWhile(
                frame ->
                    frame.language() == read.get(0).language()
                        || frame.language() == null
                        || frame.language() == ofTest)
            .toList();
  }

  private Owned owned(InTest seen) {
    boolean runsTests = Adapters.runsTests(seen.frame());
    return new Owned(
        seen.frame().ownedBy(runsTests ? Frame.Owner.TEST : owner(seen.frame(), seen.testFile())),
        runsTests);
  }

  private Frame.@Nullable Owner owner(Frame frame, String testFile) {
    if (frame.isStandard()) {
      return Frame.Owner.STANDARD;
    }
    boolean test =
        frame.language() == null ? frame.owner() == Frame.Owner.TEST : isTestCode(frame, testFile);
    // Tests share their packages with production code, so only its exact name makes a class among
    // them count.
    if (test) {
      return included.stream()
              .anyMatch(pick -> pick.prefix().equals(frame.className().replace('$', '.') + "."))
          ? null
          : Frame.Owner.TEST;
    }
    if (matches(included, frame)) {
      return null;
    }
    return isInstalledProgram(frame) || isInstalledScript(frame)
        ? Frame.Owner.LIBRARY
        : frame.owner();
  }

  /** A tool such as git works for whoever started it, and that may be the test. */
  private boolean isInstalledProgram(Frame frame) {
    return frame.owner() == null
        && frame.line() == 0
        && frame.className().isEmpty()
        && installed.computeIfAbsent(
            frame.file(),
            name ->
                SYSTEM_PLACES.stream()
                    .anyMatch(place -> Fs.stat(Paths.join(place, name)).exists()));
  }

  /**
   * A test runner for the shell is itself a script, and may be installed under any prefix. So is
   * what starts a tool that pip has installed beside its Python.
   */
  boolean isInstalledScript(Frame frame) {
    String path = path(frame);
    if (frame.language() == Language.PYTHON && Paths.parent(path).endsWith("/bin")) {
      return installed.computeIfAbsent(
          path,
          unused ->
              path.contains("/.local/bin/") || Fs.stat(Paths.parent(path) + "/python3").exists());
    }
    return frame.language() == Language.SHELL
        && (programFiles.isInstalled(path)
            || (!Paths.within(path, here) && TOOLS_SCRIPT.matcher(path).find()));
  }

  private boolean isTestCode(Frame frame, String testFile) {
    return frame.owner() == null && !isInstalledScript(frame) && tests.holds(frame, testFile);
  }

  void addTestFile(String path) {
    if (tests.add(path)) {
      owners.clear();
    }
  }

  boolean isTestFile(String path) {
    return tests.isTestFile(path);
  }

  /** Give the file of the outermost line of test code on a stack, if it has one. */
  Optional<String> testFileOf(Site site) {
    return site.frames().stream()
        .filter(frame -> frame.language() != null && isTestCode(frame, ""))
        .map(ProjectCode::path)
        .reduce((inner, outer) -> outer);
  }

  static String path(Frame frame) {
    return Objects.requireNonNullElse(frame.path(), frame.file());
  }

  private boolean matches(List<Pick> picks, Frame frame) {
    if (picks.isEmpty()) {
      return false;
    }
    String file = sourceOf(frame);
    return picks.stream()
        .anyMatch(
            pick ->
                (frame.language() == null && pick.matchesClass(frame.className()))
                    || pick.matchesFile(file)
                    || pick.matchesFile(file + ":" + frame.line()));
  }

  /** Give the path of a frame's source file in its project, or in Java below the top package. */
  String sourceOf(Frame frame) {
    return relative(frame.sourcePath())
        .replaceFirst(".*/(site-packages|dist-packages|node_modules)/", "");
  }

  /** Say whether the options ask for a site of production code. */
  public boolean wants(Site site) {
    return (included.isEmpty()
            || site.frames().stream().anyMatch(frame -> matches(included, frame)))
        && site.users().filter(frame -> matches(excluded, frame)).isEmpty();
  }

  /** Say whether the options make a library's class production code. */
  public boolean includes(String className) {
    return included.stream().anyMatch(pick -> pick.matchesClass(className));
  }

  /** Say whether the options forbid running a test again. */
  public boolean excludes(TestCase test) {
    return excluded.stream()
        .anyMatch(
            pick ->
                test.file().isEmpty()
                    ? pick.matchesClass(test.name().replaceFirst("\\[.*", ""))
                    : pick.matchesFile(relative(test.file())));
  }
}
