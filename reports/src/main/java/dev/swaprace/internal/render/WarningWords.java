package dev.swaprace.internal.render;

import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;

/** Say why a harm that was shown does not fail the run. The text is raw. */
final class WarningWords {
  private WarningWords() {}

  /** Give the reason, or nothing for a finding that is no warning. */
  static String why(ScenarioReport scenario, Finding finding) {
    return scenario.status(finding).equals("WARNING")
        ? why(finding, scenario.coverage().failOn())
        : "";
  }

  private static String why(Finding finding, FailOn failOn) {
    if (finding.severity() == Severity.ERROR) {
      return (finding.timing() == Timing.PLANTED
                  && failOn.covers(finding.harm(), Severity.ERROR, Timing.RACE)
              ? "The harm is real, but it needs no race, and this run fails only on races."
              : "The harm is real, but this run fails only on: " + failOn.text() + ".")
          + " --fail-on error makes it red.";
    }
    return switch (finding.harm()) {
      case HANG ->
          "The attacker can make the target wait for ever, but nothing outside the root is"
              + " touched.";
      case EXPOSED ->
          "Other users can get at what the target made, which matters only if that is private."
              + " Nothing was redirected.";
      case DESCRIPTOR_LEAK -> "A descriptor stays open, but nothing outside the root is touched.";
      default -> byMoves(finding);
    };
  }

  private static String byMoves(Finding finding) {
    List<Schedule.Action> moves = finding.example().schedule().actions();
    if (moves.stream().anyMatch(move -> move.move().equals("hardlink"))) {
      return "It needs a hard link to another user's file, which most systems forbid"
          + " (fs.protected_hardlinks).";
    }
    if (finding.needs().contains("to guess the name")) {
      return "The attacker would have to guess a random name.";
    }
    if (moves.isEmpty() && finding.harm() == Harm.READ) {
      return "The target names that place by itself, as it may by design. If the name comes from"
          + " hostile input, --expect-exit any makes it red.";
    }
    if (finding.title().startsWith("leaves a link")) {
      return "The target refused its input, so its caller should not use what it left.";
    }
    if (finding.title().endsWith("beside the root")) {
      return "The new entry lies in the root's own parent, as a lock file often does by design.";
    }
    if (moves.stream().anyMatch(move -> !move.entry().isInside())) {
      return "The attacker must replace the root or a directory above it, and the target trusts"
          + " that path anyway. --strict-root makes it red.";
    }
    return finding.harm() == Harm.ADOPT
        ? "The attacker is taken to be the target's own user, who can get at its files anyway."
            + " --attacker other-user makes it red."
        : "It needs a move that most systems forbid.";
  }
}
