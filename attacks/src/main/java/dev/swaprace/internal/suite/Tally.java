package dev.swaprace.internal.suite;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.finding.Escapes;
import dev.swaprace.internal.finding.FindingCollector;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.NotTried;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.run.sandbox.Boundary;
import dev.swaprace.internal.targets.suite.StrayCalls;
import dev.swaprace.internal.targets.suite.Survey;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Add up the searches of many episodes. */
final class Tally {
  private static final int MAX_LISTED = 10;
  private static final int MAX_REFUSALS = 3;

  /** A search's other notes are about fixtures and options that an existing test does not have. */
  private static final Pattern KEPT_NOTE =
      Pattern.compile(
          "(?s)(Not tried: \\d+ sched|The target (uses deleteOnExit|trusts its root path: it works"
              + " through a link at the root)|The kernel did not|The harm came|The finding ).*");

  private final Predicate<Finding> wanted;
  private final List<Finding> findings = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final Set<String> escapes = new TreeSet<>();
  private final Set<String> refusals = new TreeSet<>();
  private final Set<String> apart = new TreeSet<>();
  private final Set<Suite.Raced> episodes = new TreeSet<>(Suite.Raced.BY_TEST);
  final Set<String> reasons = new LinkedHashSet<>();
  int calls;
  int schedules;
  int planned;
  int represented;

  Tally(Predicate<Finding> wanted) {
    this.wanted = wanted;
  }

  synchronized void add(Candidate candidate, ScenarioReport report) {
    report.findings().stream().filter(wanted).forEach(finding -> add(candidate, finding, report));
    calls += report.calls();
    schedules += report.schedules();
    planned += report.reasons().isEmpty() ? report.coverage().planned() : report.schedules();
    represented += report.coverage().represented();
    for (String note : report.notes()) {
      if (note.startsWith(Escapes.NOTE)) {
        Stream.of(note.substring(Escapes.NOTE.length(), note.length() - 1).split("; "))
            .filter(item -> !item.startsWith("and "))
            .forEach(escapes::add);
      } else if (note.startsWith(Boundary.NOTE)) {
        if (refusals.size() < MAX_REFUSALS && refusals.add(note)) {
          notes.add(note);
        }
      } else if (KEPT_NOTE.matcher(note).matches()) {
        notes.add(note);
      }
    }
    for (String reason : report.reasons()) {
      if (reason.startsWith(FindingCollector.UNCONFIRMED)) {
        reasons.add(candidate.test.name() + ": " + reason);
      } else if (reason.equals(Interruption.REASON)) {
        reasons.add(reason);
      }
    }
  }

  private void add(Candidate candidate, Finding finding, ScenarioReport report) {
    boolean fails = finding.fails(report.coverage().failOn());
    if (!StrayCalls.isUnsure(finding.site())) {
      findings.add(finding.withExample(finding.example().reachedBy(candidate.shown())));
    } else if (fails) {
      reasons.add(
          "In "
              + candidate.test.name()
              + ", a call that follows "
              + line(finding.site())
              + " can be led out of the root, but no line of the project is on its stack, so it may"
              + " be the test's or production code's. Make that call from a function or lambda of"
              + " your own, or leave the test out with the option exclude.");
    }
    Site check = candidate.visit.checksLeftBehind.get(Survey.key(finding.site()));
    if (check != null && !fails && apart.size() < MAX_LISTED) {
      apart.add("the check at " + line(check) + " and the use at " + line(finding.site()));
    }
  }

  private static String line(Site site) {
    return site.users().map(Frame::label).orElse(site.label());
  }

  /** Keep the clean run of an episode, if its search came to its end. */
  synchronized void raced(Candidate candidate, List<String> methods, ScenarioReport report) {
    CleanRun clean = report.coverage().clean();
    if (clean != null && report.reasons().isEmpty()) {
      episodes.add(
          new Suite.Raced(candidate.shown(), methods, clean, report.coverage().followsLinksAt()));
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

  synchronized List<String> notes() {
    List<String> all = new ArrayList<>(NotTried.merge(notes));
    if (!apart.isEmpty()) {
      all.add(
          "Not raced together, since the test makes two separate calls of them: "
              + String.join("; ", apart)
              + ". A link that comes between them counts as planted.");
    }
    if (!escapes.isEmpty()) {
      all.add(
          Escapes.NOTE
              + escapes.stream().limit(MAX_LISTED).collect(joining("; "))
              + (escapes.size() > MAX_LISTED
                  ? "; and " + (escapes.size() - MAX_LISTED) + " more."
                  : "."));
    }
    return all;
  }
}
