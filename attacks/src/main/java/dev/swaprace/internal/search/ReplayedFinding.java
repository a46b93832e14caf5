package dev.swaprace.internal.search;

import dev.swaprace.internal.driver.Remarks;
import dev.swaprace.internal.driver.RunSecrets;
import dev.swaprace.internal.migration.FormerIds;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.model.secret.Mask;
import dev.swaprace.internal.model.secret.Needs;
import dev.swaprace.model.Harm;
import java.util.List;
import java.util.Optional;

/** Hold a finding that was loaded from a report, to be shown again. */
record ReplayedFinding(Finding stored) {
  /** Give its schedule, with any name that the report withholds. */
  Schedule schedule(RunSecrets secrets) {
    Schedule schedule = secrets.fill(stored.example().schedule());
    List<String> lacks =
        Mask.labels(schedule.label()).stream()
            .distinct()
            .map(label -> Needs.lack(label, schedule.label()))
            .toList();
    if (!lacks.isEmpty()) {
      throw Needs.refusal(lacks);
    }
    return schedule;
  }

  /** Say whether today's search has found it again. */
  boolean is(Finding found) {
    // A race that the judge has ruled on has today's id, which no followed link has had.
    return stored.judgement() == null
        ? FormerIds.hasCause(found, stored.cause())
        : found.cause().equals(stored.cause());
  }

  /**
   * Keep it alone among the findings of its replay, under its stored id; or say that it is not
   * there.
   */
  void keepIn(List<Finding> findings, Remarks remarks) {
    // After an edit the same harm may come from another site, and must not pass for a fix.
    Optional<Finding> again = findings.stream().filter(this::is).min(Finding.BEST_EXAMPLE);
    boolean same = again.isPresent();
    findings.removeIf(finding -> same || finding.harm() == Harm.AUDIT);
    again.ifPresent(finding -> findings.add(finding.knownAs(stored)));
    if (!same && !remarks.hasReasons()) {
      remarks.note(
          Note.Topic.REPLAY.note(
              "The finding "
                  + stored.id()
                  + (findings.stream().anyMatch(finding -> finding.harm() == stored.harm())
                      ? " now has another line, timing or id, but its schedule still does that"
                          + " harm."
                      : " did not come back. Only its one schedule ran: run the search again to"
                          + " cover the rest.")));
    }
  }
}
