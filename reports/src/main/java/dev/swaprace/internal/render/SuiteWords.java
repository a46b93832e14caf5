package dev.swaprace.internal.render;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/** Word what was raced of a suite of existing tests. The text is raw. */
final class SuiteWords {
  private static final int MAX_LINES = 10;

  /** More than these are only counted, since they ask for no action. */
  private static final int MAX_NEEDLESS = 3;

  private SuiteWords() {}

  static String summary(Suite suite) {
    List<Suite.Reached> lines = suite.lines();
    long leftOut = lines.stream().filter(line -> !line.isCovered() && !line.isUnraced()).count();
    long accepted = lines.stream().filter(line -> line.isUnraced() && !line.isMissed()).count();
    return "Raced "
        + raced(suite, true).size()
        + " of the "
        + Text.count(lines.size(), "line")
        + " with file calls that "
        + Text.count(suite.tests(), "test")
        + " reached"
        + (accepted == 0 ? "" : "; it is accepted that " + accepted + " cannot be")
        + (leftOut == 0 ? "" : "; the options leave out " + leftOut)
        + (suite.unreached().isEmpty()
            ? "."
            : ". No test reached " + Text.count(suite.unreached().size(), "file call") + ".");
  }

  /** List why a scenario is not proved, and then each line that was missed, with its remedy. */
  static List<String> reasons(ScenarioReport scenario) {
    return Stream.concat(
            scenario.reasons().stream(),
            Stream.ofNullable(scenario.coverage().suite())
                .filter(suite -> !scenario.reasons().isEmpty())
                .flatMap(suite -> suite.lines().stream())
                .filter(Suite.Reached::isMissed)
                .map(line -> "Not raced: " + whyNot(line)))
        .toList();
  }

  static boolean fails(ScenarioReport scenario) {
    return scenario.typedReasons().stream().anyMatch(why -> why.topic() == Note.Topic.TESTS_FAIL);
  }

  /**
   * List the reasons to act on. While tests fail, it is too early to accept the lines that they
   * miss.
   */
  static List<String> toActOn(ScenarioReport scenario) {
    return scenario.typedReasons().stream()
        .filter(why -> why.topic() != Note.Topic.LINES_MISSED || !fails(scenario))
        .map(Note::text)
        .toList();
  }

  private static String whyNot(Suite.Reached line) {
    return line.line() + reason(line);
  }

  private static String reason(Suite.Reached line) {
    return (line.test().isEmpty() ? "" : ", reached by " + line.test())
        + ". "
        + line.reason()
        + (line.accepted().isEmpty() ? "" : " Accepted: " + line.accepted());
  }

  /** Count all that needs racing, whether or not a test reaches it. */
  static String total(Suite suite) {
    long unreached = suite.unreached().stream().map(Suite.Unreached::label).distinct().count();
    int raced = raced(suite, true).size();
    return "In all, "
        + raced
        + " of "
        + Text.count(suite.lines().size() + unreached, "line")
        + " with file calls "
        + (raced == 1 ? "was" : "were")
        + " raced: "
        + (suite.lines().size() - raced)
        + " reached but not raced, and "
        + (suite.unreached().isEmpty() ? "none known" : unreached)
        + " that no test reaches.";
  }

  /** Name the existing test that showed a finding; or nothing. */
  static String test(Finding finding) {
    Example.Test test = finding.example().test();
    return test == null ? "" : test(test);
  }

  static String test(Example.Test test) {
    return test.name() + (test.line().isEmpty() ? "" : ", at " + test.line());
  }

  static List<Suite.Reached> raced(Suite suite, boolean raced) {
    return suite.lines().stream().filter(line -> raced == line.isCovered()).toList();
  }

  /** List what was not raced, and with {@code verbose} all of it and the rest too. */
  static List<String> lines(Suite suite, boolean verbose) {
    List<String> lines = new ArrayList<>();
    add(
        lines,
        "Raced",
        raced(suite, true).stream()
            .filter(line -> verbose)
            .map(
                line ->
                    line.line()
                        + (line.reason().isEmpty() ? ", by " + line.test() : ". " + line.reason())),
        verbose);
    List<Suite.Reached> unraced =
        raced(suite, false).stream().filter(line -> verbose || line.isMissed()).toList();
    add(
        lines,
        "Not raced",
        unraced.stream()
            .collect(
                groupingBy(
                    SuiteWords::reason,
                    LinkedHashMap::new,
                    mapping(Suite.Reached::line, joining(", "))))
            .entrySet()
            .stream()
            .map(alike -> alike.getValue() + alike.getKey()),
        verbose);
    List<String> setAside =
        suite.setAside().stream()
            .filter(
                test ->
                    unraced.stream()
                        .noneMatch(
                            line ->
                                line.test().equals(test.test())
                                    && line.reason().endsWith(test.reason())))
            .map(test -> test.test() + ". " + test.reason())
            .toList();
    add(
        lines,
        "Set aside",
        verbose || !unraced.isEmpty() || setAside.size() <= MAX_NEEDLESS
            ? setAside.stream()
            : Stream.of(
                setAside.size()
                    + " tests, though no line is missed for that; the report and --verbose say"
                    + " why"),
        verbose);
    add(
        lines,
        "No test reaches",
        suite.unreached().stream()
            .filter(call -> verbose || suite.unreached().size() <= MAX_NEEDLESS)
            .map(call -> call.label() + ", " + call.call() + " in " + call.method()),
        verbose);
    lines.add(summary(suite));
    return lines;
  }

  private static void add(
      List<String> lines, String heading, Stream<String> items, boolean verbose) {
    List<String> all = items.distinct().toList();
    all.stream()
        .limit(verbose ? all.size() : MAX_LINES)
        .forEach(item -> lines.add(heading + ": " + item));
    if (!verbose && all.size() > MAX_LINES) {
      lines.add(
          heading + ": " + (all.size() - MAX_LINES) + " more; the report and --verbose list them");
    }
  }
}
