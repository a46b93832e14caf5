package dev.swaprace.internal.model.report;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.schedule.Schedule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Show one run with a finding's harm.
 *
 * @param rank sorts the examples of one finding, the best first
 * @param treeBefore the sandbox just before the first move, a line for each entry; empty with no
 *     move
 * @param source the code around its calls; empty if none was found, and null if none was looked for
 */
public record Example(
    String rank,
    Schedule schedule,
    List<Event> timeline,
    List<String> treeBefore,
    List<String> treeAfter,
    @Nullable Test test,
    @Nullable List<Excerpt> source) {
  /**
   * Say which existing test made the run, and which of its episodes was raced.
   *
   * @param id what selects it in its framework
   * @param line that of the test which called production code; or empty
   * @param occurrence which episode of that line, from 1
   */
  public record Test(String name, String id, String line, int occurrence) {}

  public Example(
      String rank,
      Schedule schedule,
      List<Event> timeline,
      List<String> treeBefore,
      List<String> treeAfter) {
    this(rank, schedule, timeline, treeBefore, treeAfter, null, null);
  }

  public Example reachedBy(Test reaching) {
    return new Example(rank, schedule, timeline, treeBefore, treeAfter, reaching, source);
  }

  public Example showing(List<Excerpt> code) {
    return new Example(rank, schedule, timeline, treeBefore, treeAfter, test, code);
  }

  /**
   * Say what a line of the timeline is. A {@code MOVE} is the attacker's; all others are the
   * target's. A {@code CHECK} is a guard, and a {@code STEP} only shows when a move is made.
   */
  public enum Part {
    CHECK,
    STEP,
    MOVE,
    USE,
    HARM
  }

  /**
   * Hold one line of the timeline.
   *
   * @param verb the operation, or the move
   * @param subject the names that it acts on
   * @param effect what came of it, as in "deleted &lt;outside&gt;/a"; or empty
   */
  public record Event(Part part, String verb, String subject, @Nullable Site site, String effect) {}
}
