package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.watch.TerritoryWatch;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.Map;

/**
 * Record all that one run showed.
 *
 * @param gaps why the run proves nothing, each with its remedy
 * @param names each name seen in a territory, with its label
 * @param elsewhere the places outside the territories that a clean run wrote to
 * @param changesElsewhere how often it changed the rest of the sandbox, by operation
 * @param printed a hash of its output
 * @param seen what a clean run found in the territories, and did there
 * @param inputRead whether the target read its standard input, where the plan asked
 */
public record RunResult(
    Schedule schedule,
    Territories territories,
    List<Call> trace,
    List<Fired> fired,
    Ending ending,
    List<HarmDone> harms,
    List<String> gaps,
    List<Note> notes,
    Map<String, String> names,
    List<String> elsewhere,
    Map<Operation, Integer> changesElsewhere,
    int printed,
    TerritoryWatch.Seen seen,
    boolean inputRead,
    Language language,
    Host host,
    List<String> treeBefore,
    List<String> treeAfter) {
  /** The most calls on its territories that one run may make. */
  public static final int MAX_CALLS = 100_000;

  public boolean allFired() {
    return fired.size() == schedule.actions().size();
  }

  /** List the calls of its trace that are not a bystander's. */
  public List<Call> ownCalls() {
    return trace.stream().filter(call -> !call.isBystanders()).toList();
  }

  /** Give what the territories held at the start of a clean run. */
  public Map<EntryName, Kind> fixture() {
    return seen.fixture();
  }
}
