package dev.swaprace.internal.targets.worker;

import dev.swaprace.internal.intercept.process.Activity;
import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.process.Supervised;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Forwarding;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.run.sandbox.Lane;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;

/** Follow the processes that a worker starts, whose calls belong to the run under way. */
final class Children implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Supervised worker;
  private final Binaries binaries = new Binaries();

  /** The threads that never come to rest, and are no longer waited for. */
  private final Set<Integer> endless = new HashSet<>();

  private @Nullable Stacks stacks;

  Children(Supervised worker) {
    this.worker = worker;
  }

  /** Give their calls to a handler, with its lock held: the worker's own come on another thread. */
  void turnTo(CallHandler handler, Lane lane) {
    if (stacks == null) {
      stacks = new Stacks(binaries, lane.workspace().options().readsStacks(), lane.layout().base());
      worker.readStacksWith(stacks);
    }
    worker.turnTo(
        new Forwarding() {
          @Override
          protected CallHandler next() {
            return handler;
          }

          @Override
          public @Nullable Call before(Request request, int thread, SiteSource source) {
            synchronized (handler) {
              return super.before(request, thread, source);
            }
          }
        });
  }

  void turnAway() {
    worker.turnTo(ProcessInterceptor.IGNORE);
  }

  /** Learn that a thread of the worker is about to start one. */
  void starting(int thread, List<Frame> frames) {
    if (stacks != null) {
      stacks.starting(thread, frames);
    }
  }

  /** Wait until all have ended, as a command's must, and say whether they did in time. */
  boolean end(Duration most) {
    return within(most, () -> threadsFrom(Activity.RESTING).isEmpty());
  }

  /**
   * Wait until all have ended or wait for input, as one may that serves several tests. Say whether
   * they did in time.
   */
  boolean rest(Duration most) {
    // One that was just handed work still looks idle, so all must look so twice in a row.
    AtomicInteger quiet = new AtomicInteger();
    BooleanSupplier resting =
        () -> {
          quiet.set(endless.containsAll(threadsFrom(Activity.TIMED)) ? quiet.get() + 1 : 0);
          return quiet.get() == 2;
        };
    return worker.threads().isEmpty()
        || within(Collections.min(List.of(most, PATIENCE)), resting)
        || !endless.addAll(threadsFrom(Activity.TIMED));
  }

  /** List their threads that are at least so busy. */
  private List<Integer> threadsFrom(Activity least) {
    return worker.threads().stream()
        .filter(thread -> Activity.of(thread, PATIENCE, Set.of()).compareTo(least) >= 0)
        .toList();
  }

  private static boolean within(Duration most, BooleanSupplier condition) {
    if (condition.getAsBoolean()) {
      return true;
    }
    try {
      Awaitility.await()
          .pollInSameThread()
          .dontCatchUncaughtExceptions()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(2))
          .atMost(Duration.ofMillis(Math.max(1, most.toMillis())))
          .until(condition::getAsBoolean);
      return true;
    } catch (ConditionTimeoutException stillThere) {
      return false;
    }
  }

  /** Call it once the worker has ended. */
  @Override
  public void close() {
    binaries.close();
  }
}
