package dev.swaprace.internal.model.report;

import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.system.json.Implied;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Hold the result of one scenario on one target. Its {@link #label} identifies it.
 *
 * @param target the version under test, where a scenario runs against several; else empty
 * @param calls how many calls of the clean run touched the root; in an audit, how many were seen
 * @param schedules how many ran
 * @param reasons why it proves less than was asked, each with its remedy
 * @param options those that were set, by their names on the command line
 * @param topics those of its notes and reasons that code acts on
 */
public record ScenarioReport(
    String name,
    String target,
    Verdict verdict,
    int calls,
    int schedules,
    List<String> notes,
    List<String> reasons,
    List<Finding> findings,
    Coverage coverage,
    Origin origin,
    Map<String, List<String>> options,
    @Implied List<Note> topics) {
  public ScenarioReport(
      String name,
      String target,
      Verdict verdict,
      int calls,
      int schedules,
      List<String> notes,
      List<String> reasons,
      List<Finding> findings,
      Coverage coverage,
      Origin origin,
      Map<String, List<String>> options) {
    this(
        name, target, verdict, calls, schedules, notes, reasons, findings, coverage, origin,
        options, List.of());
  }

  /** Replace its notes and reasons. The verdict stays. */
  public ScenarioReport saying(List<Note> newNotes, List<Note> newReasons) {
    return new ScenarioReport(
        name,
        target,
        verdict,
        calls,
        schedules,
        newNotes.stream().map(Note::text).toList(),
        newReasons.stream().map(Note::text).toList(),
        findings,
        coverage,
        origin,
        options,
        Stream.concat(newNotes.stream(), newReasons.stream())
            .filter(note -> note.topic() != Note.Topic.OTHER)
            .toList());
  }

  /** Give its notes, each with its topic. */
  public List<Note> typedNotes() {
    return notes.stream().map(this::typed).toList();
  }

  public List<Note> typedReasons() {
    return reasons.stream().map(this::typed).toList();
  }

  private Note typed(String text) {
    return topics.stream()
        .filter(note -> note.text().equals(text))
        .findFirst()
        .orElse(Note.of(text));
  }

  /** Apply the rule for verdicts. An accepted finding fails nothing. */
  public static Verdict judge(List<Finding> findings, List<String> reasons, FailOn failOn) {
    for (Finding finding : findings) {
      if (finding.fails(failOn)) {
        return Verdict.RED;
      }
    }
    return reasons.isEmpty() ? Verdict.GREEN : Verdict.INCONCLUSIVE;
  }

  /** Replace the findings and reasons, and judge again. */
  public ScenarioReport with(List<Finding> newFindings, List<String> newReasons) {
    return new ScenarioReport(
        name,
        target,
        judge(newFindings, newReasons, coverage.failOn()),
        calls,
        schedules,
        notes,
        newReasons,
        newFindings,
        coverage,
        origin,
        options,
        topics);
  }

  public ScenarioReport judged() {
    return with(findings, reasons);
  }

  /** Add the notes that it lacks. */
  public ScenarioReport noting(List<String> more) {
    return new ScenarioReport(
        name,
        target,
        verdict,
        calls,
        schedules,
        Stream.concat(notes.stream(), more.stream().filter(note -> !notes.contains(note))).toList(),
        reasons,
        findings,
        coverage,
        origin,
        options,
        topics);
  }

  public ScenarioReport from(Origin changed) {
    return new ScenarioReport(
        name, target, verdict, calls, schedules, notes, reasons, findings, coverage, changed,
        options, topics);
  }

  /** Say what a finding means for the run: RED, WARNING, AUDIT, ACCEPTED or ALLOWED. */
  public String status(Finding finding) {
    if (finding.accepted() != null) {
      return "ACCEPTED";
    }
    if (finding.isMeant()) {
      return "ALLOWED";
    }
    if (finding.fails(coverage.failOn())) {
      return "RED";
    }
    return finding.harm() == Harm.AUDIT ? "AUDIT" : "WARNING";
  }

  /** Give the name, with what tells it from other checks of that name. */
  public String title() {
    return origin.checkLabel().isEmpty() ? name : name + " (" + origin.checkLabel() + ")";
  }

  public String label() {
    return target.isEmpty() ? title() : title() + " [" + target + "]";
  }

  public ScenarioReport covering(Coverage changed) {
    return new ScenarioReport(
        name, target, verdict, calls, schedules, notes, reasons, findings, changed, origin, options,
        topics);
  }

  /** Say whether the target works in its root even if a link stands in that place. */
  public boolean trustsRootPath() {
    return topics.stream().anyMatch(Note::isOfTrust);
  }
}
