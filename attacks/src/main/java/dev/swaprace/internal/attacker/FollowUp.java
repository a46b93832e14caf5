package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.schedule.Schedule;
import java.util.List;

/** Say what to try next when a run shows one thing. */
public interface FollowUp {
  /**
   * List the schedules. Each has one move more than the run had, or another variant of one of its
   * moves.
   */
  List<Schedule> after(Lead lead);

  /**
   * Say whether such a schedule is a dead end if the target behaves in it just as in the run that
   * it came from.
   */
  default boolean mustChangeBehaviour() {
    return false;
  }
}
