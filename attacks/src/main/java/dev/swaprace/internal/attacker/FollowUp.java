package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.schedule.Schedule;
import java.util.List;

/** Say what to try next when a run shows one thing. */
public interface FollowUp {
  List<FollowUp> ALL =
      List.of(
          new OtherDecoys(),
          new FittedDecoy(),
          new LinkForms(),
          new Restores(),
          new SwapAgain(),
          new InsideSquat(),
          new Tampering(),
          new CrossDevice(),
          new OtherBranch(),
          new Fallbacks());

  /** What follows a scripted swap that is tried before every call. */
  List<FollowUp> AFTER_SCRIPT = List.of(new Restores());

  /** What follows a swap of a root whose path the target trusts, which can give only warnings. */
  List<FollowUp> AFTER_TRUSTED = List.of(new OtherDecoys(), new Restores());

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
