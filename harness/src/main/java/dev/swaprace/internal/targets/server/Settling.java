package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.intercept.process.Activity;
import dev.swaprace.internal.intercept.process.Resident;
import java.time.Duration;

/**
 * Wait for the work that a server does after it has answered, since its calls belong to the run.
 */
record Settling(Resident resident, Pace pace, Duration horizon) {
  private static final Duration GLANCE = Duration.ofNanos(100_000);
  private static final Duration PAUSE = Duration.ofMillis(2);

  /**
   * Wait until it rests and nothing more is to be expected, or until it has gone. Return false at
   * the deadline.
   *
   * @param least how long it must have made no call in the sandbox
   * @param most after how long with no such call even a busy server counts as done
   */
  boolean await(ServerCalls course, Duration least, Duration most, long deadline) {
    long sum = course.sum();
    long since = System.nanoTime();
    boolean rested = false;
    // A thread that was just handed work may still look idle, so all must look so twice in a row.
    for (int calm = 0; resident.isAlive(); ) {
      Activity activity = resident.activity(horizon);
      long now = System.nanoTime();
      if (course.sum() != sum) {
        if (rested) {
          pace.followed(sum, now - since);
        }
        sum = course.sum();
        since = now;
        calm = 0;
        rested = false;
      } else {
        calm = activity == Activity.BUSY ? 0 : calm + 1;
        rested |= calm >= 2;
        long patience =
            Math.max(
                least.toNanos(),
                pace.patience(
                    sum,
                    () ->
                        activity == Activity.TIMED
                            || (activity == Activity.RESTING && resident.mayHaveTimer()),
                    horizon.toNanos()));
        if (now - since >= (calm >= 2 ? patience : Math.max(patience, most.toNanos()))) {
          pace.ended(sum);
          return true;
        }
      }
      if (deadline - now <= 0) {
        return false;
      }
      boolean unused = resident.listen(now - since < PAUSE.toNanos() || calm == 1 ? GLANCE : PAUSE);
    }
    return true;
  }
}
