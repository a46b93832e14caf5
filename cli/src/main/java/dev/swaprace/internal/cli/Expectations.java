package dev.swaprace.internal.cli;

import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Verdict;

/**
 * End a batch in which some scenarios should be red: it passes when each got the verdict that it
 * should.
 */
final class Expectations {
  private Expectations() {}

  static int conclude(Batch batch, Terminal terminal) {
    batch.surprises.forEach(
        (label, surprise) ->
            terminal.out.println("UNEXPECTED  " + Text.printable(label) + ": " + surprise));
    if (batch.surprises.isEmpty()) {
      terminal.out.println(
          batch.report.scenarios().size() == 1
              ? "The scenario got the verdict that it should."
              : "Each of the "
                  + batch.report.scenarios().size()
                  + " scenarios got the verdict that it should.");
      return Exit.GREEN;
    }
    boolean allUnproven =
        batch.report.scenarios().stream()
            .filter(scenario -> batch.surprises.containsKey(scenario.label()))
            .allMatch(scenario -> scenario.verdict() == Verdict.INCONCLUSIVE);
    return allUnproven ? Exit.INCONCLUSIVE : Exit.RED;
  }
}
