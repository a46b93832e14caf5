package dev.swaprace.internal.suite;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.targets.suite.StrayCalls;
import dev.swaprace.internal.targets.suite.Survey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Predicate;

/** Add up the searches of many episodes. */
final class Tally {
  private static final int MAX_LISTED = 10;
  private static final int MAX_REFUSALS = 3;

  /** A search's other notes are about fixtures and options that an existing test does not have. */
  private static final Set<Note.Topic> KEPT =
      Set.of(
          Note.Topic.LIMIT,
          Note.Topic.ESCAPES,
          Note.Topic.AT_EXIT,
          Note.Topic.WAITING,
          Note.Topic.NAME_TAKEN,
          Note.Topic.TRUSTED_ROOT,
          Note.Topic.UNCONFINED,
          Note.Topic.REPLAY);

  private final Predicate<Finding> wanted;
  private final List<Finding> findings = new ArrayList<>();
  private final List<Note> notes = new ArrayList<>();
  private final Set<Note> refusals = new HashSet<>();
  private final Set<String> apart = new TreeSet<>();
  private final Set<Suite.Raced> episodes = new TreeSet<>(Suite.Raced.BY_TEST);
  final Set<String> reasons = new CopyOnWriteArraySet<>();
  int calls;
  int schedules;
  int planned;
  int represented;

  Tally(Predicate<Finding> wanted) {
    this.wanted = wanted;
  }

  synchronized void add(Candidate candidate, ScenarioReport report) {
    add(candidate.shown(), report);
    for (Finding finding : report.findings()) {
      Site check = candidate.visit.checksLeftBehind.get(Survey.key(finding.site()));
      if (check != null
          && wanted.test(finding)
          && !finding.fails(report.coverage().failOn())
          && apart.size() < MAX_LISTED) {
        apart.add("the check at " + line(check) + " and the use at " + line(finding.site()));
      }
    }
  }

  synchronized void add(Example.Test test, ScenarioReport report) {
    report.findings().stream().filter(wanted).forEach(finding -> add(test, finding, report));
    calls += report.calls();
    schedules += report.schedules();
    planned += report.reasons().isEmpty() ? report.coverage().planned() : report.schedules();
    represented += report.coverage().represented();
    for (Note note : report.typedNotes()) {
      if (KEPT.contains(note.topic())
          || (note.topic() == Note.Topic.REFUSED
              && refusals.size() < MAX_REFUSALS
              && refusals.add(note))) {
        notes.add(note);
      }
    }
    report.typedReasons().stream()
        .filter(Tally::concernsTheSuite)
        .map(
            reason ->
                (reason.topic() == Note.Topic.UNCONFIRMED ? test.name() + ": " : "")
                    + reason.text())
        .forEach(reasons::add);
  }

  /** Say whether one search's reason stands even if another test makes up for that search. */
  static boolean concernsTheSuite(Note reason) {
    return reason.topic() == Note.Topic.UNCONFIRMED || reason.text().equals(Interruption.REASON);
  }

  private void add(Example.Test test, Finding finding, ScenarioReport report) {
    if (!StrayCalls.isUnsure(finding.site())) {
      findings.add(finding.withExample(finding.example().reachedBy(test)));
    } else if (finding.fails(report.coverage().failOn())) {
      reasons.add(
          "In "
              + test.name()
              + ", a call that follows "
              + line(finding.site())
              + " can be led out of the root, but no line of the project is on its stack, so it may"
              + " be the test's or production code's. Make that call from a function or lambda of"
              + " your own, or leave the test out with the option exclude.");
    }
  }

  private static String line(Site site) {
    return site.users().map(Frame::label).orElse(site.label());
  }

  /** Keep the clean run of an episode, if its search came to its end. */
  synchronized void raced(Example.Test test, List<String> methods, ScenarioReport report) {
    CleanRun clean = report.coverage().clean();
    if (clean != null && report.reasons().isEmpty()) {
      Suite.Raced raced = new Suite.Raced(test, methods, clean, report.coverage().followsLinksAt());
      // The history may have given an earlier search of that episode.
      episodes.remove(raced);
      episodes.add(raced);
    }
  }

  synchronized List<Suite.Raced> episodes() {
    return List.copyOf(episodes);
  }

  synchronized List<Finding> findings() {
    return Finding.merged(findings);
  }

  synchronized long count(Predicate<Finding> counted) {
    return findings.stream().filter(counted).map(Finding::id).distinct().count();
  }

  synchronized List<Note> notes() {
    List<Note> all = new ArrayList<>(Note.sum(notes));
    if (!apart.isEmpty()) {
      all.add(
          Note.Topic.UNTESTED.note(
              "Not raced together, since the test makes two separate calls of them: "
                  + String.join("; ", apart)
                  + ". A link that comes between them counts as planted."));
    }
    return all;
  }
}
