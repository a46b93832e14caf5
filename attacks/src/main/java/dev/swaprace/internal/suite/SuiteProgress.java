package dev.swaprace.internal.suite;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.report.Finding;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Add the progress of many episodes up to that of their suite. */
final class SuiteProgress implements Progress {
  /** Before this much of the work is done, the time that it took says little of the rest. */
  private static final double ENOUGH_TO_TELL = 0.1;

  private final Progress whole;
  private final Tally tally;
  private final Selection selection;
  private final FailOn failOn;
  private final long start = System.nanoTime();
  private final long end;
  private final Set<String> announced = new HashSet<>();

  /** Take the end of the budget, by {@link System#nanoTime}. */
  SuiteProgress(Progress whole, Tally tally, Selection selection, FailOn failOn, long end) {
    this.whole = whole;
    this.tally = tally;
    this.selection = selection;
    this.failOn = failOn;
    this.end = end;
    whole.lines(selection.lines(), null);
  }

  synchronized void episodeEnded() {
    Lines lines = selection.lines();
    long now = System.nanoTime();
    long rest =
        (long) ((now - start) * (1 - lines.share()) / Math.max(ENOUGH_TO_TELL, lines.share()));
    whole.lines(
        lines,
        lines.share() < ENOUGH_TO_TELL
            ? null
            : Duration.ofNanos(Math.max(0, Math.min(rest, end - now))));
    update(0, 0, 0);
    for (Finding finding : tally.findings()) {
      if (finding.fails(failOn)
          && !accepts(finding)
          && announced.add(finding.site().label() + finding.flaw())) {
        whole.confirmed(finding);
      }
    }
  }

  @Override
  public synchronized boolean update(int done, int planned, int errors) {
    return whole.update(
        tally.schedules + done, 0, (int) tally.count(finding -> finding.fails(failOn)));
  }

  @Override
  public boolean accepts(Finding finding) {
    return whole.accepts(finding);
  }
}
