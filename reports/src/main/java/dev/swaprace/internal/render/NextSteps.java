package dev.swaprace.internal.render;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Give the commands that lead from a red run of {@code swaprace test} to a green one. */
final class NextSteps {
  private static final int SHORT_COMMIT = 12;

  private NextSteps() {}

  static List<String> of(Report report, Path reportJson) {
    List<String> command =
        report.madeBy().size() == 1 ? report.madeBy().get(0).command() : List.of();
    if (report.verdict() != Verdict.RED
        || Collections.indexOfSubList(command, List.of("swaprace", "test")) != 0) {
      return List.of();
    }
    String commit = report.madeBy().get(0).commit();
    String json = Text.shell(reportJson.toString());
    List<String> against = new ArrayList<>(command);
    against.addAll(
        2, List.of("--against", commit.substring(0, Math.min(SHORT_COMMIT, commit.length()))));
    String before = Text.shell(reportJson.resolveSibling("before.json").toString());
    return List.of(
        "To prove a fix: "
            + (commit.isEmpty()
                ? "cp "
                    + json
                    + " "
                    + before
                    + ", make the fix, run this again, and then: swaprace compare "
                    + before
                    + " "
                    + json
                : RunWords.command(against)),
        "To let these causes pass, and fail on new ones: " + accept("--all", reportJson));
  }

  /** Give the command that accepts something of a report. */
  static String accept(String what, Path reportJson) {
    String out = Objects.toString(reportJson.getParent(), ".");
    return "swaprace accept "
        + what
        + (out.equals(Options.USUAL_OUT) ? "" : " --out " + Text.shell(out))
        + " --reason 'WHY'";
  }
}
