package dev.swaprace.internal.agent;

import dev.swaprace.internal.audit.Auditor;
import dev.swaprace.internal.audit.Caller;
import dev.swaprace.internal.audit.FlaggedSite;
import dev.swaprace.internal.intercept.jvm.JvmListener;
import dev.swaprace.internal.journal.Journal;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Operation;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Hand the host's calls to the auditor. Nothing that goes wrong here reaches the host. */
final class Observer implements JvmListener {
  private static final String PROCESS = "/proc/self";

  /** The work that this thread wants done while the bridge is shut to it. */
  private static final ThreadLocal<@Nullable Runnable> ERRAND = new ThreadLocal<>();

  private final AtomicBoolean failed = new AtomicBoolean();
  private final AtomicBoolean news = new AtomicBoolean();
  private final Auditor auditor;
  private final Attribution attribution;
  private final Journal journal;
  private volatile int exitStatus;

  Observer(Auditor auditor, Attribution attribution, Journal journal) {
    this.auditor = auditor;
    this.attribution = attribution;
    this.journal = journal;
  }

  @Override
  public int before(Request request) {
    try {
      Runnable work = ERRAND.get();
      if (work != null) {
        ERRAND.remove();
        work.run();
      } else {
        observe(request);
      }
    } catch (IOException | RuntimeException | LinkageError | VirtualMachineError e) {
      fail(e);
    }
    return 0;
  }

  private void observe(Request request) throws IOException {
    List<FlaggedSite> fresh = auditor.observe(request, PROCESS, attribution.caller());
    if (!fresh.isEmpty()) {
      // Before the call goes on, so that no kill can lose it.
      journal.append(Journal.State.RUNNING, auditor.observations(fresh));
      news.set(true);
    }
  }

  @Override
  public void event(Event event, String detail) {
    try {
      switch (event) {
        case EXITS -> exitStatus = Integer.parseInt(detail);
        // The deletion itself comes at the exit, with none of the caller's frames.
        case DELETES_ON_EXIT ->
            observe(
                new Request(
                    Operation.UNLINK,
                    Set.of(Flag.EITHER),
                    List.of(new PathArgument(PathArgument.CWD, detail))));
        case STARTS_PROCESS -> {
          if (attribution.caller() instanceof Caller.Audited) {
            auditor.note(
                "The code starts "
                    + Paths.leaf(detail)
                    + ", whose calls cannot be seen from inside this JVM. Use swaprace audit"
                    + " without --jvm for those.");
          }
        }
        // The calls of a hook or a thread are seen when it runs.
        case ADDS_SHUTDOWN_HOOK, STARTS_VIRTUAL_THREAD, LEAVES_THREAD -> {}
        case UNREADABLE_CALL ->
            auditor.gap(
                "The code calls "
                    + detail
                    + ", which the agent cannot read. Use swaprace audit without --jvm.");
      }
    } catch (IOException | RuntimeException | LinkageError | VirtualMachineError e) {
      fail(e);
    }
  }

  /**
   * Do the agent's own file work where no listener sees it, the JUnit engine's included. The bridge
   * is shut while a listener runs, so the work is done from inside a harmless call.
   */
  void unobserved(Runnable work) {
    ERRAND.set(work);
    boolean unused = new File(PROCESS).exists();
    if (ERRAND.get() != null) {
      ERRAND.remove();
      work.run();
    }
  }

  /** Report an error of the agent's own, once. */
  void fail(Throwable error) {
    if (failed.compareAndSet(false, true)) {
      String reason =
          error instanceof UsageException
              ? String.valueOf(error.getMessage())
              : "The agent failed ("
                  + Text.summary(error)
                  + "), so calls may have gone unseen. Remove the cause, or report it as a bug.";
      auditor.gap(reason);
      StandardError.say(reason);
    }
  }

  boolean hasFailed() {
    return failed.get();
  }

  /** Say whether there are findings since the last time. */
  boolean takeNews() {
    return news.getAndSet(false);
  }

  /** Give what the host passed to {@code System.exit}, or 0. */
  int exitStatus() {
    return exitStatus;
  }
}
