package dev.swaprace.internal.targets.suite;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestProcess;
import dev.swaprace.model.Kind;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Find what to run again for production code that no known runner's test has reached. A step of the
 * build must not run many times, so only a process with some sign of tests is taken.
 */
final class UnknownRunners {
  /** The names of programs that are tests, or that run nothing else. */
  private static final Pattern OF_TESTS = Pattern.compile("(?i).*tests?|tests?[-_].*");

  /** These run the steps of a build, whatever those are. */
  private static final Pattern RUNS_STEPS =
      Pattern.compile("g?make|ninja|npm.*|pnpm.*|yarn.*|cargo|go|tox|nox|uv");

  private final Survey survey;
  private final String tmp;
  private final Set<Lineage.Started> withTestCode = new HashSet<>();
  private final Map<Lineage.Started, Set<String>> sites = new LinkedHashMap<>();

  /** Take the command's own TMPDIR. */
  UnknownRunners(Survey survey, String tmp) {
    this.survey = survey;
    this.tmp = tmp;
  }

  /** Learn that a process has had a test's line on its stack. */
  void ranTestCode(Lineage.Started process) {
    withTestCode.add(process);
  }

  /** Learn that it has reached a site that needs racing. */
  void reached(Lineage.Started process, String site) {
    if (!sites.containsKey(process)) {
      process
          .andAbove()
          .forEach(
              each -> {
                TestProcess unusedYet = each.again();
              });
    }
    sites.computeIfAbsent(process, unused -> new HashSet<>()).add(site);
  }

  /** Learn that it has a known runner after all. */
  void forget(Lineage.Started process) {
    sites.remove(process);
  }

  /** Offer the survey the processes that may reach those sites again. */
  void end() {
    Map<List<TestCase>, Set<String>> offers = new LinkedHashMap<>();
    sites.forEach(
        (process, reached) ->
            offers.computeIfAbsent(choices(process), unused -> new HashSet<>()).addAll(reached));
    offers.forEach(survey::offer);
  }

  /** List them from the smallest up to the runner that started the outermost test. */
  private List<TestCase> choices(Lineage.Started process) {
    List<Lineage.Started> line = process.andAbove().toList();
    int outermost =
        IntStream.range(0, line.size()).filter(at -> isOfTests(line.get(at))).max().orElse(-1);
    return line.stream()
        .limit(outermost < 0 ? 0 : outermost + 2)
        .takeWhile(each -> line.indexOf(each) <= outermost || !runsSteps(each))
        .filter(each -> !needsTempFiles(each))
        .map(this::asTest)
        .distinct()
        .toList();
  }

  private boolean isOfTests(Lineage.Started process) {
    return withTestCode.contains(process)
        || OF_TESTS.matcher(Paths.leaf(process.program)).matches()
        || (!runsSteps(process) && testFiles(process).findAny().isPresent());
  }

  private static boolean runsSteps(Lineage.Started process) {
    return process.words.contains("-c")
        || process.words.stream().limit(2).map(Paths::leaf).anyMatch(RUNS_STEPS.asMatchPredicate());
  }

  /** What another process made in the temp directory is not there in a rerun. */
  private boolean needsTempFiles(Lineage.Started process) {
    return Stream.of(
            process.words.subList(1, process.words.size()),
            process.environment.values(),
            List.of(process.directory))
        .flatMap(Collection::stream)
        .anyMatch(text -> text.contains(tmp + "/"));
  }

  /** List the files and directories that its arguments name. */
  private static Stream<String> paths(Lineage.Started process) {
    return process.words.stream()
        .skip(1)
        .filter(word -> !word.isEmpty())
        .map(
            word ->
                word.startsWith("/")
                    ? word
                    : Paths.join(process.directory, word.replaceFirst("^\\./", "")))
        .filter(path -> Fs.stat(path).exists());
  }

  private Stream<String> testFiles(Lineage.Started process) {
    return paths(process)
        .filter(path -> Fs.stat(path).kind() == Kind.FILE && survey.code().isTestFile(path));
  }

  /** Its other arguments may hold secrets, so the name has only those that name files. */
  private TestCase asTest(Lineage.Started process) {
    String here = survey.code().here();
    String name =
        Stream.concat(
                Stream.of(Paths.leaf(process.words.get(0))),
                paths(process)
                    .map(
                        path ->
                            Paths.within(path, here) ? Paths.below(path, here) : Paths.leaf(path))
                    .limit(3))
            .collect(joining(" "));
    String start =
        String.join("\0", process.words.subList(1, process.words.size())) + process.directory;
    return new TestCase(
        name + " #" + Text.digest(6, start.replace(here, "")),
        name,
        testFiles(process).findFirst().orElse(""),
        process.again());
  }
}
