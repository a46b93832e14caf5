package dev.swaprace.internal.run;

import dev.swaprace.internal.call.Call;
import dev.swaprace.internal.report.Language;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.model.Kind;
import java.util.List;
import java.util.Map;

/**
 * Record all that one run showed.
 *
 * @param gaps why the run proves nothing, each with its remedy
 * @param names each name seen in the root, with its label
 * @param fixture what the root held at the start; only for a clean run
 * @param elsewhere the places outside the root that a clean run wrote to
 * @param changedRoot whether a clean run changed anything in the root, even for a moment
 * @param inputRead whether the target read its standard input, where the plan asked
 */
public record RunResult(
    Schedule schedule,
    List<Call> trace,
    List<Fired> fired,
    Ending ending,
    List<Damage> damages,
    List<String> gaps,
    List<String> notes,
    Map<String, String> names,
    Map<String, Kind> fixture,
    List<String> elsewhere,
    boolean changedRoot,
    boolean inputRead,
    Script script,
    Language language,
    boolean restartable,
    List<String> treeBefore,
    List<String> treeAfter) {

  public boolean allFired() {
    return fired.size() == schedule.actions().size();
  }
}
