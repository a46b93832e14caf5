package dev.swaprace.internal.agent;

import dev.swaprace.internal.audit.AuditDefinition;
import dev.swaprace.internal.audit.Auditor;
import dev.swaprace.internal.journal.Journal;
import dev.swaprace.internal.journal.Journals;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.project.Provenance;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.render.ReportFiles;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Turn the journals of all the build's JVMs into its reports, now and then and at the exit. */
final class Publisher {
  private static final long SHORTEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(300);

  /**
   * Pausing this many times as long as the last report took keeps the cost under 2% of one core.
   */
  private static final int PAUSE_FACTOR = 50;

  private final AgentOptions options;
  private final Auditor auditor;
  private final Journal journal;
  private final Observer observer;
  private @Nullable Provenance provenance;
  private boolean ended;
  private volatile Verdict outcome = Verdict.INCONCLUSIVE;

  Publisher(AgentOptions options, Auditor auditor, Journal journal, Observer observer) {
    this.options = options;
    this.auditor = auditor;
    this.journal = journal;
    this.observer = observer;
  }

  /** Keep the reports up to date, for the case that this JVM is killed. */
  void whileRunning() {
    long pause = SHORTEST_PAUSE;
    while (true) {
      LockSupport.parkNanos(pause);
      boolean unusedFlag = Thread.interrupted();
      if (observer.takeNews()) {
        long start = System.nanoTime();
        observer.unobserved(() -> publish(Journal.State.RUNNING));
        pause = Math.max(SHORTEST_PAUSE, PAUSE_FACTOR * (System.nanoTime() - start));
      }
    }
  }

  void atExit() {
    // An interrupt would close the channel that holds the lock.
    boolean unusedFlag = Thread.interrupted();
    observer.unobserved(() -> publish(Journal.State.ENDED));
    if (options.failOn().covers(Harm.AUDIT, Severity.WARNING, Timing.PLANTED)
        && outcome != Verdict.GREEN
        && observer.exitStatus() == 0) {
      Runtime.getRuntime().halt(outcome == Verdict.RED ? 1 : 3);
    }
  }

  // A file lock keeps out only other processes. This keeps out a second agent in this one.
  @SuppressWarnings("LockOnNonEnclosingClassLiteral")
  private void publish(Journal.State state) {
    synchronized (Instrumentation.class) {
      if (ended) {
        return;
      }
      ended = state == Journal.State.ENDED;
      try (Journals journals = new Journals(options.out())) {
        if (journal.restore() || ended) {
          journal.append(state, auditor.observations());
        }
        if (options.reports()) {
          write(journals.sum());
        } else {
          outcome = Verdict.GREEN;
        }
      } catch (IOException | RuntimeException e) {
        observer.fail(e);
      }
    }
  }

  private void write(Journals.Sum sum) {
    AuditDefinition subject = AuditDefinition.ofJvms(List.of(), options.failOn(), options.given());
    Report report = options.accepted().reportedIn(options.out()).apply(subject.report(sum.seen()));
    provenance = provenance == null ? Provenance.ofThisJvm() : provenance;
    Path json = ReportFiles.write(provenance.sign(report), options.out());
    if (!ended) {
      return;
    }
    // The last JVM to end speaks for the build. An earlier one has only a red to add.
    if (sum.running() == 0 || report.verdict() == Verdict.RED) {
      StandardError.print(Console.render(report, json));
      outcome = report.verdict();
    } else if (!observer.hasFailed()) {
      outcome = Verdict.GREEN;
    }
  }
}
