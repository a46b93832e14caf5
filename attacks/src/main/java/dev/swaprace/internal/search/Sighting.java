package dev.swaprace.internal.search;

import dev.swaprace.internal.report.Finding;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.run.Damage;
import dev.swaprace.internal.run.Fired;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.text.Text;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Record that one run did one harm at one site.
 *
 * @param draft the finding as that run shows it, for when there is no time to replay it
 */
public record Sighting(
    String cause,
    Severity severity,
    Damage damage,
    Schedule schedule,
    String rank,
    @Nullable Finding draft) {
  static final Comparator<Sighting> BEST =
      Comparator.comparing(Sighting::severity)
          .thenComparing(Sighting::timing)
          .thenComparing(sighting -> sighting.rank());

  /**
   * Rank a run as an example: the fewest moves, the least reach, the plainest decoy, and the harm
   * soonest after the move.
   */
  static Sighting of(String cause, Severity severity, Damage damage, RunResult run) {
    Schedule schedule =
        new Schedule(run.fired().stream().map(Fired::action).toList(), run.schedule().additions());
    Fired first = run.fired().isEmpty() ? null : run.fired().get(0);
    String entry = first == null ? "" : first.action().entry();
    int at = first == null ? 0 : Math.max(0, first.call());
    String rank =
        digits(schedule.actions().size())
            + digits(schedule.additions().size())
            + (entry.equals("..") ? 2 : entry.equals(".") ? 1 : 0)
            + (first == null || first.action().variant().equals("mirror") ? 0 : 1)
            + digits(Math.max(0, damage.call() - at))
            + digits(at)
            + Text.digest(6, schedule.label());
    return new Sighting(cause, severity, damage, schedule, rank, null);
  }

  Sighting told(RunResult run, Reach reach) {
    return new Sighting(
        cause, severity, damage, schedule, rank, Story.tell(this, timing(), 1, run, reach));
  }

  private static String digits(int number) {
    return Integer.toString(1_000_000 + number).substring(1);
  }

  Timing timing() {
    return schedule.actions().stream().allMatch(action -> action.before() == null)
        ? Timing.PLANTED
        : Timing.RACE;
  }

  public boolean sameAs(Sighting other) {
    return cause.equals(other.cause) && severity == other.severity;
  }
}
