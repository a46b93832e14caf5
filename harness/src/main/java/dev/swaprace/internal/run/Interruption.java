package dev.swaprace.internal.run;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Hold the JVM back on Ctrl-C or SIGTERM until what was found is written. The search itself ends at
 * once, since its workspace closes.
 */
public final class Interruption implements AutoCloseable {
  public static final String REASON =
      "Swaprace was interrupted, so this holds only what it had found by then. Run it again, to its"
          + " end.";

  private static final int PATIENCE_SECONDS = 15;

  private final CountDownLatch written = new CountDownLatch(1);
  private final Thread hook = new Thread(this::hold, "swaprace-interruption");
  private final Runnable stop;
  private volatile boolean happened;

  /** Take a way to end work that has no workspace. */
  public Interruption(Runnable stop) {
    this.stop = stop;
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      happened = true;
    }
  }

  public Interruption() {
    this(() -> {});
  }

  public boolean happened() {
    return happened;
  }

  private void hold() {
    happened = true;
    stop.run();
    try {
      boolean unused = written.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    written.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and has just been let go.
    }
  }
}
