package dev.swaprace.internal.render;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Word what was raced of a suite of existing tests. The text is raw. */
final class SuiteWords {
  private static final int MAX_LINES = 10;
  private static final int MAX_CALLERS = 3;

  private SuiteWords() {}

  static String summary(Suite suite) {
    long elsewhere = suite.count(Suite.State.OTHER_SHARD) + suite.count(Suite.State.LEFT_OUT);
    return "Raced "
        + suite.count(Suite.State.RACED)
        + " of the "
        + Text.count(suite.sites().size(), "site")
        + " that "
        + Text.count(suite.tests(), "test")
        + " reached"
        + (elsewhere == 0 ? "" : "; the options leave out " + elsewhere)
        + (suite.unreached().isEmpty()
            ? "."
            : ". No test reached " + Text.count(suite.unreached().size(), "file call") + ".");
  }

  static String site(Suite.Reached site) {
    return site.label()
        + site.callers().stream()
            .limit(MAX_CALLERS)
            .map(caller -> " from " + caller)
            .collect(joining())
        + (site.callers().size() > MAX_CALLERS ? " ..." : "");
  }

  static String test(Example.Test test) {
    return test.name() + (test.line().isEmpty() ? "" : ", at " + test.line());
  }

  static List<Suite.Reached> raced(Suite suite, boolean raced) {
    return suite.sites().stream()
        .filter(site -> raced == (site.state() == Suite.State.RACED))
        .toList();
  }

  /** List what was not raced, and with {@code verbose} all of it and the rest too. */
  static List<String> lines(Suite suite, boolean verbose) {
    List<String> lines = new ArrayList<>();
    add(
        lines,
        "Raced",
        raced(suite, true).stream()
            .filter(site -> verbose)
            .map(site -> site(site) + ", by " + site.test()),
        verbose);
    add(
        lines,
        "Not raced",
        raced(suite, false).stream()
            .filter(
                site ->
                    verbose
                        || site.state() == Suite.State.NOT_RACED
                        || site.state() == Suite.State.ELSEWHERE)
            .map(
                site ->
                    site(site)
                        + (site.test().isEmpty() ? "" : ", reached by " + site.test())
                        + ". "
                        + site.reason()),
        verbose);
    add(
        lines,
        "Set aside",
        suite.setAside().stream().map(test -> test.test() + ". " + test.reason()),
        verbose);
    add(
        lines,
        "No test reaches",
        suite.unreached().stream()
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
