package dev.swaprace.internal.targets.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.model.Kind;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tell a fixed name in the temp directory that a test has chosen from one that production code has.
 * Only the latter is a fault. No call shows who has built a path, so this reads the code, and in
 * any doubt the name is production code's.
 */
final class TempNames {
  private static final int MAX_ENTRIES = 20_000;
  private static final int MAX_SOURCE_BYTES = 4 << 20;
  private static final Pattern SOURCE =
      Pattern.compile("(?s).*\\.(py|[cm]?[jt]sx?|go|rs|(ba)?sh|[ch](c|pp|xx)?)");

  /** Finds each language's ways to ask for that directory, and the packages that give it. */
  private static final Pattern ASKS =
      Pattern.compile(
          "(?i)te?mp[-_]?(dir|file|folder|path|root|nam)|mktemp|temporary(dir|file)|runtime_?dir"
              + "|[\"'`](/var)?/tmp|[\"'](te?mp[y-]?)[\"']|P_tmp");

  private static final Pattern JVM_TEST = Pattern.compile("([^#]+)#([^\\[(]+)");

  private final String here;
  private final Predicate<String> isOthers;
  private final Map<List<String>, TempAskers> onClassPath = new ConcurrentHashMap<>();
  private @Nullable Boolean projectAsks;

  /**
   * Take the project's directory, and a test for the paths in it that are not its production code.
   */
  TempNames(String here, Predicate<String> isOthers) {
    this.here = here;
    this.isOthers = isOthers;
  }

  /**
   * Say whether a test spells a name and asks for the temp directory, and no other code does that.
   *
   * @param call the site of a call of production code, whose stack shows the libraries that it uses
   */
  boolean isChosenBy(TestCase test, String name, Site call) {
    if (!test.process().classPath().isEmpty()) {
      return isChosenOnTheJvm(test, name, call);
    }
    String source = test.file().isEmpty() ? null : Fs.smallFile(test.file(), MAX_SOURCE_BYTES);
    return source != null
        && spellsAndAsks(source, name)
        && call.frames().stream()
            .filter(frame -> !frame.isStandard())
            .map(ProjectCode::path)
            .noneMatch(this::fileAsks)
        && !projectAsks();
  }

  /** Bytecode shows which methods a test uses, so there the others may ask as they like. */
  private boolean isChosenOnTheJvm(TestCase test, String name, Site call) {
    TempAskers askers =
        onClassPath.computeIfAbsent(
            test.process().classPath(), places -> new TempAskers(places, ASKS.asPredicate()));
    Matcher named = JVM_TEST.matcher(test.name());
    return named.lookingAt()
        && spellsAndAsks(askers.textsOf(named.group(1)), name)
        && !askers.mayHold(named.group(1), named.group(2))
        && !askers.mayBeGiven(named.group(1))
        && call.own().stream()
            .allMatch(
                frame ->
                    frame.language() == null
                        && frame.owner() == null
                        && !askers.mayHold(frame.className(), frame.method()));
  }

  private static boolean spellsAndAsks(String code, String name) {
    return Pattern.compile("[\"'`/]" + Pattern.quote(name) + "[\"'`/]").matcher(code).find()
        && ASKS.matcher(code).find();
  }

  private synchronized boolean projectAsks() {
    if (projectAsks == null) {
      projectAsks = anySourceAsks();
    }
    return projectAsks;
  }

  private boolean anySourceAsks() {
    Map<String, Stat> tree =
        Trees.survey(
            here,
            MAX_ENTRIES,
            name -> Paths.leaf(name).equals(".git") || isOthers.test(Paths.join(here, name)));
    return tree.size() > MAX_ENTRIES
        || tree.keySet().stream()
            .filter(SOURCE.asMatchPredicate())
            .filter(name -> requireNonNull(tree.get(name)).kind() == Kind.FILE)
            .anyMatch(name -> fileAsks(Paths.join(here, name)));
  }

  private boolean fileAsks(String path) {
    String source = Fs.smallFile(path, MAX_SOURCE_BYTES);
    return source == null || ASKS.matcher(source).find();
  }
}
