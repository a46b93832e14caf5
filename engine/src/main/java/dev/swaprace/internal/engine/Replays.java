package dev.swaprace.internal.engine;

import dev.swaprace.internal.system.text.Text;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Know whether the finding that {@code swaprace.replay} names was replayed. Any engine's test may
 * do it, and the launcher gives them no object to share, so this state is static.
 */
final class Replays {
  private static final AtomicBoolean EXECUTED = new AtomicBoolean();
  private static final AtomicBoolean ANSWERED = new AtomicBoolean();
  private static final ThreadLocal<Boolean> BESIDE_OTHERS = ThreadLocal.withInitial(() -> false);

  private Replays() {}

  static void executing() {
    EXECUTED.set(true);
  }

  /** Learn that a test replayed the finding, or failed for want of it. */
  static void answered() {
    ANSWERED.set(true);
  }

  /** Say whether tests were executed since the last time, and none of them answered. */
  static boolean takeUnanswered() {
    boolean answered = ANSWERED.getAndSet(false);
    return EXECUTED.getAndSet(false) && !answered;
  }

  static void besideOtherTests(boolean beside) {
    BESIDE_OTHERS.set(beside);
  }

  /** Say whether the engine on this thread runs in a plan with tests that may hold a check. */
  static boolean isBesideOtherTests() {
    return BESIDE_OTHERS.get();
  }

  static AssertionError nothingRan(String id) {
    return Execution.plain(
        "No test replayed the finding "
            + Text.printable(id)
            + ". Select the test that found it, by a class that is not abstract, or drop"
            + " swaprace.replay.");
  }
}
