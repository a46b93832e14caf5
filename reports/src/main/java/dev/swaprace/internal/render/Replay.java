package dev.swaprace.internal.render;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Needs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Say how to see a finding again. */
public final class Replay {
  /** The words by which a command is known to run tests, where no stack shows one. */
  private static final Pattern TESTING =
      Pattern.compile("(--|.*:)?test|verify|pytest|unittest|tox|jest|vitest|mocha|ctest|bats");

  private Replay() {}

  /** Name the line: an audit flag was never provoked, so it is confirmed and not replayed. */
  static String label(ScenarioReport scenario) {
    return scenario.origin().from() == Origin.From.AUDIT ? "Confirm" : "Replay";
  }

  /** Say how to give that command where the report was downloaded to; or nothing. */
  static String elsewhere(ScenarioReport scenario, Finding finding) {
    return switch (scenario.origin().from()) {
      case AUDIT -> "";
      case JUNIT ->
          "In another checkout, write "
              + finding.id()
              + "@PATH for the id, with the absolute path of your copy of report.json.";
      default -> "In another checkout, give the path of your copy of report.json.";
    };
  }

  static String command(ScenarioReport scenario, Finding finding, Path reportJson) {
    return switch (scenario.origin().from()) {
      case JUNIT ->
          ofTest(
              scenario.origin(),
              finding.id()
                  + (scenario.coverage().mode() == Coverage.Mode.REPLAY
                      ? "@" + reportJson.toAbsolutePath()
                      : ""));
      case AUDIT -> confirmation(scenario.origin(), finding);
      case CHECK, FILE, PROVIDED, TEST ->
          "swaprace replay "
              + Text.shell(reportJson.toString())
              + " "
              + Text.shell(finding.id())
              + needs(scenario, finding);
    };
  }

  private static String needs(ScenarioReport scenario, Finding finding) {
    // Whoever reads the result of a replay has just given it all that.
    String needs =
        scenario.coverage().mode() == Coverage.Mode.REPLAY ? "" : Needs.of(scenario, finding);
    return needs.isEmpty() ? "" : "  # " + Text.printable(needs);
  }

  /**
   * Give the command of the build tool that ran a race test. Gradle hands no system property to its
   * tests, but its environment.
   */
  public static String ofTest(Origin origin, String finding) {
    if (origin.arguments().isEmpty()) {
      return "mvn test -Dtest='"
          + origin.source().replace("'", "'\\''")
          + "' -Dswaprace.replay="
          + Text.shell(finding);
    }
    return "SWAPRACE_REPLAY="
        + Text.shell(finding)
        + " "
        + origin.arguments().stream().map(Text::shell).collect(joining(" "))
        + " --rerun --tests "
        + Text.shell(origin.source().replaceFirst("^\\*#", "*.").replaceFirst("(?s)#.*", ""));
  }

  private static String confirmation(Origin origin, Finding finding) {
    boolean ofTests =
        finding.site().frames().stream().anyMatch(frame -> frame.owner() == Frame.Owner.TEST)
            || origin.arguments().stream().map(Paths::leaf).anyMatch(TESTING.asMatchPredicate());
    if (ofTests && !origin.arguments().isEmpty()) {
      return "swaprace test -- " + RunWords.command(origin.arguments());
    }
    if (finding.site().frames().isEmpty() || finding.site().command() != null) {
      String program =
          origin.arguments().isEmpty() ? "COMMAND" : Text.shell(origin.arguments().get(0));
      return "swaprace check --fixture DIR -- "
          + program
          + " ARG...  # with {root} for the directory that it works in";
    }
    Frame frame = finding.site().frames().get(0);
    String type = frame.className().substring(frame.className().lastIndexOf('.') + 1);
    String method = frame.method().replaceFirst("^lambda\\$(.*)\\$\\d+$", "$1");
    return "@RaceTest void staysInside(Sandbox box) throws Exception { box.race(() -> { /* call "
        + type
        + "."
        + method
        + " on box.root() */ }); }";
  }
}
