package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.intercept.process.Sessions;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Daemons;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.model.Kind;
import java.io.File;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Own the sandboxes of one scenario, and everything that must not outlive them. */
public final class Workspace implements AutoCloseable {

  private static final long DRAIN_MILLIS = 10;
  private static final long SPARE_BYTES = 32L << 20;

  private final Claim claim;
  private final String base;
  private final Tree fixture;
  private final Tree home;
  private final Options options;
  private final List<Lane> lanes = new CopyOnWriteArrayList<>();
  private final CleanChanges clean = new CleanChanges();
  private final Sessions sessions = new Sessions();
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Daemons.named("swaprace-watchdog"));
  private final Thread onShutdown = new Thread(this::dispose, "swaprace-clean-up");
  private volatile boolean closed;

  public Workspace(Options options) {
    Arch.requireSupported();
    Arch.requireNative();
    this.options = options;
    fixture = Fixture.read(options, Option.FIXTURE);
    home = Fixture.read(options, Option.HOME);
    String place = Resolver.realPath(place());
    claim = new Claim(place);
    base = claim.path();
    timer.setRemoveOnCancelPolicy(true);
    // While this is due first, a run's time-out can be set without waking the timer's thread.
    ScheduledFuture<?> unused =
        timer.scheduleWithFixedDelay(
            () -> lanes.forEach(lane -> lane.inotify().drain()),
            DRAIN_MILLIS,
            DRAIN_MILLIS,
            TimeUnit.MILLISECONDS);
    try {
      Runtime.getRuntime().addShutdownHook(onShutdown);
    } catch (IllegalStateException shuttingDown) {
      dispose();
    }
  }

  private String place() {
    String chosen = options.path(Option.SANDBOX_DIR);
    if (chosen != null) {
      return chosen;
    }
    Fs.Mount memory = Fs.mount("/dev/shm");
    return suits(memory, fixture, home, options.jobs()) && new File("/dev/shm").canWrite()
        ? "/dev/shm"
        : options.absolute(System.getProperty("java.io.tmpdir", "/tmp"));
  }

  /**
   * Say whether a mount is a tmpfs with room for every job's root and mirrors, on which the
   * fixture's programs can run.
   */
  static boolean suits(Fs.Mount mount, Tree fixture, Tree home, int jobs) {
    List<Tree.Item> items =
        Stream.of(fixture, home).flatMap(tree -> tree.items().values().stream()).toList();
    long bytes = items.stream().mapToLong(item -> item.content().length + 4096).sum();
    boolean programs =
        items.stream().anyMatch(item -> item.kind() == Kind.FILE && (item.mode() & 0111) != 0);
    return mount.tmpfs()
        && mount.freeBytes() >= SPARE_BYTES + 4 * bytes * jobs
        && !(mount.noExec() && programs);
  }

  /** Give the sandbox of one job. */
  public synchronized Lane lane(int index) {
    requireOpen();
    while (lanes.size() <= index) {
      lanes.add(new Lane(this, new Layout(base + "/" + lanes.size()), clean));
    }
    return lanes.get(index);
  }

  /** Count the sandboxes that have been used. */
  public int lanes() {
    return lanes.size();
  }

  public Options options() {
    return options;
  }

  public Sessions sessions() {
    return sessions;
  }

  public ScheduledExecutorService timer() {
    return timer;
  }

  /** Give a path for a file that all sandboxes share. */
  public String file(String name) {
    return base + "/" + name;
  }

  /** Give the directory that holds the sandboxes. */
  public String directory() {
    return base;
  }

  Tree fixture() {
    return fixture;
  }

  Tree home() {
    return home;
  }

  public boolean isOpen() {
    return !closed;
  }

  /** Stop the caller if the JVM is going down: what a killed run shows must not be judged. */
  public void requireOpen() {
    if (closed) {
      throw new CancellationException("Swaprace was interrupted.");
    }
  }

  /** Say whether the directory of the sandboxes is still where it was made. */
  boolean isInPlace() {
    return claim.isInPlace();
  }

  private void dispose() {
    closed = true;
    sessions.close();
    timer.shutdownNow();
    for (Lane lane : lanes) {
      lane.close();
    }
    claim.close();
  }

  @Override
  public void close() {
    try {
      if (Runtime.getRuntime().removeShutdownHook(onShutdown)) {
        dispose();
      }
    } catch (IllegalStateException shuttingDown) {
      // The hook is doing the same.
    }
  }
}
