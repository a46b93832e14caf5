package dev.swaprace.internal.render;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import java.nio.file.Path;

/** Say how to see a finding again. */
final class Replay {
  private Replay() {}

  /** Name the line: an audit flag was never provoked, so it is confirmed and not replayed. */
  static String label(ScenarioReport scenario) {
    return scenario.origin().from() == Origin.From.AUDIT ? "Confirm" : "Replay";
  }

  static String command(ScenarioReport scenario, Finding finding, Path reportJson) {
    return switch (scenario.origin().from()) {
      case JUNIT ->
          "mvn test -Dtest='"
              + scenario.origin().source().replace("'", "'\\''")
              + "' -Dswaprace.replay="
              + finding.id();
      case AUDIT -> confirmation(scenario.origin(), finding);
      case CHECK, FILE, PROVIDED ->
          "swaprace replay " + Text.shell(reportJson.toString()) + " " + Text.shell(finding.id());
    };
  }

  private static String confirmation(Origin origin, Finding finding) {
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
