package dev.swaprace.internal.render;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** List all that a verdict leaves out, for a reader who has no manual. The text is raw. */
final class NotCovered {
  /** Hold one thing that was left out, under a short heading. */
  record Gap(String topic, String text) {}

  private static final List<Map.Entry<String, String>> MOVES =
      List.of(
          Map.entry("symlink", "put a symbolic link in an entry's place"),
          Map.entry("restore", "put the real entry back to get past a check"),
          Map.entry("hardlink", "put a hard link in a file's place"),
          Map.entry("squat", "take a name before the target does"),
          Map.entry("fifo", "block the target with a named pipe"),
          Map.entry("move-out", "move a directory away while the target is in it"),
          Map.entry("tamper", "change a file between two reads"),
          Map.entry("exdev", "force a copy in the place of a rename"),
          Map.entry("toggle", "make or remove a name to reach other code"),
          Map.entry("remove", "delete an entry at any moment"),
          Map.entry("retype", "turn a file into a directory"),
          Map.entry("fail", "make a call fail, as on a full disk"));

  private final ScenarioReport scenario;
  private final Coverage coverage;
  private final List<Gap> gaps = new ArrayList<>();

  private NotCovered(ScenarioReport scenario) {
    this.scenario = scenario;
    coverage = scenario.coverage();
  }

  static List<Gap> of(ScenarioReport scenario) {
    NotCovered all = new NotCovered(scenario);
    if (scenario.coverage().mode() == Coverage.Mode.AUDIT) {
      all.audit();
    } else {
      all.attacker();
      all.code();
      all.schedules();
      all.options();
    }
    scenario.typedNotes().stream()
        .filter(Note::isOfGap)
        .forEach(note -> all.add("Left out", note.text()));
    scenario.reasons().forEach(reason -> all.add("Not proved", reason));
    return all.gaps;
  }

  /** List the notes that {@link #of} does not repeat. */
  static List<String> otherNotes(ScenarioReport scenario) {
    return scenario.typedNotes().stream()
        .filter(note -> !note.isOfGap() && !note.isOfTrust())
        .map(Note::text)
        .toList();
  }

  /** Name the attacker and the fixture in one line. */
  static String inShort(ScenarioReport scenario) {
    return (scenario.schedules() == 0
            ? "any attacker"
            : "an attacker who can " + beyondReach(scenario))
        + "; "
        + (scenario.coverage().suite() != null
            ? "code that no raced test reaches"
            : "code that needs other files than the fixture's")
        + ". The report lists the rest.";
  }

  private static String beyondReach(ScenarioReport scenario) {
    Reach reach = scenario.coverage().reach();
    return switch (scenario.trustsRootPath() && reach == Reach.ROOT ? Reach.CONTENTS : reach) {
      case STICKY -> "change entries of other users";
      case CONTENTS -> "replace the root itself, or a directory above it";
      case ROOT -> "replace a directory above the root";
      case ANCESTORS ->
          scenario.trustsRootPath()
              ? "replace a directory on the path that the target trusts"
              : "change anything beyond the root and its parent";
    };
  }

  private void add(String topic, String text) {
    gaps.add(new Gap(topic, text));
  }

  private void audit() {
    add(
        "Attacks",
        "All of them. An audit only watches the calls, so a flag is no proof of harm, and the lack"
            + " of one no proof of safety.");
    add("Code", "Whatever did not run while it watched.");
    option("watch", "Paths", "All but those under ");
    option("include", "Packages", "All but ");
    option("exclude", "Excluded", "Calls that match ");
  }

  private void attacker() {
    if (scenario.schedules() == 0) {
      add("Attacker", "Every attacker, since no move was made.");
      return;
    }
    add(
        "Attacker",
        "Anyone who can "
            + beyondReach(scenario)
            + "."
            + (scenario.trustsRootPath()
                ? " Write access to the directory that holds it is enough. The target trusts its"
                    + " root path: it would follow a link in that place, so its caller must pass"
                    + " a path that nobody else can redirect. --strict-root counts that as harm."
                : coverage.reach() == Reach.STICKY
                    ? " The root was treated as a shared directory such as /tmp."
                    : ""));
  }

  private void code() {
    if (coverage.suite() != null) {
      add("Code", "The lines that are listed as not raced, and code that no test reaches.");
      add("Fixture", "Code that runs only on other files than those which the raced tests set up.");
      add(
          "Split calls",
          "A check and a use in separate calls by a test, if the check does not look for a link or"
              + " they lie in different source files. Such a use counts as following a planted"
              + " link.");
      return;
    }
    add("Fixture", "Code that runs only on other files. " + fixture());
    add(
        "Input",
        "Code that runs only with other arguments, input or settings than those of this scenario.");
  }

  private String fixture() {
    List<String> given = scenario.options().getOrDefault(Option.FIXTURE.key(), List.of());
    String from = given.isEmpty() ? "" : " It was copied from " + given.get(0) + ".";
    CleanRun clean = coverage.clean();
    if (clean == null) {
      return "What the root held is not recorded." + from;
    }
    List<String> names =
        clean.states().keySet().stream()
            .filter(name -> !CleanRun.GIVEN.holds(name))
            .map(EntryName::label)
            .toList();
    return (names.isEmpty()
            ? "The root started empty."
            : "The root started with only " + Text.few(names) + ".")
        + from;
  }

  private void schedules() {
    switch (coverage.mode()) {
      case SEARCH ->
          add(
              "Sequences",
              coverage.depth() == 1
                  ? "Every attack of more than one step, such as a swap that is undone to get past"
                      + " a later check."
                  : "Most attacks of several steps. A further step was tried only where the"
                      + " target's calls after the last one gave a reason.");
      case FUZZ ->
          add("Attacks", "All but the " + scenario.schedules() + " that were drawn at random.");
      default ->
          add(
              "Attacks",
              "All but the "
                  + scenario.schedules()
                  + " that this run was told to make"
                  + (coverage.clean() == null || coverage.clean().script().isEmpty()
                      ? ""
                      : ": " + String.join("; ", coverage.clean().script()))
                  + ". It searched for no others.");
    }
    String unused =
        MOVES.stream()
            .filter(move -> !coverage.moves().contains(move.getKey()))
            .map(Map.Entry::getValue)
            .collect(joining("; "));
    if (!unused.isEmpty()
        && (coverage.mode() == Coverage.Mode.SEARCH || coverage.mode() == Coverage.Mode.FUZZ)) {
      add("Moves", "The attacker did not try to: " + unused + ".");
    }
    if (coverage.represented() > 0) {
      add(
          "Repeats",
          Text.count(coverage.represented(), "attack")
              + " on calls that are like those that were attacked, as in a loop. --exhaustive makes"
              + " them.");
    }
    if (coverage.shards() > 1) {
      add(
          "Shards",
          "The attacks that fall to the other parts. This search was split into "
              + coverage.shards()
              + ".");
    }
  }

  private void options() {
    if (!coverage.trusted().isEmpty()) {
      add(
          "Trusted",
          "Any change to the entries that match "
              + String.join(", ", coverage.trusted())
              + ". The run was told that no attacker can reach them.");
    }
    option(
        "allow",
        "Allowed",
        "Harm that the run was told is intended, by its kind and the entries that it comes through:"
            + " ");
    option(
        "follows-links",
        "Followed links",
        "Links that are followed with no guard, as the run was told is meant, in: ");
    option(
        "grant",
        "Granted",
        "What the target does in these directories outside the root, which it may use: ");
    option(
        "exclude",
        "Excluded",
        coverage.suite() == null ? "Entries that match " : "Code and tests that match ");
    option("include", "Included", "All code but ");
    option("since", "Unchanged", "Code that has not changed since ");
    if (!Options.knownIn(scenario.options()).attacksTmp()) {
      add(
          "Temp files",
          "What the target does in its temp directory, which the run was told to leave alone.");
    } else if (scenario.origin().from() == Origin.From.JUNIT && coverage.suite() == null) {
      add(
          "Temp files",
          "What code that runs in the test's own JVM does in the system's temp directory.");
    }
    if (!Stream.of(Timing.values())
        .allMatch(timing -> coverage.failOn().covers(Harm.AUDIT, Severity.ERROR, timing))) {
      add(
          "Harm that passes",
          coverage.failOn().text().equals("race")
              ? "A link that is in place before the code starts. Harm through one is listed as a"
                  + " warning, and does not fail this run."
              : "Only these fail this run: "
                  + coverage.failOn().text()
                  + ". Other harm is listed as a warning.");
    }
    long accepted =
        scenario.findings().stream().filter(finding -> finding.accepted() != null).count();
    if (accepted > 0) {
      add(
          "Accepted",
          Text.count(accepted, "finding")
              + " that someone has accepted. Each is still there, and is listed with its reason.");
    }
  }

  private void option(String key, String topic, String start) {
    List<String> values = scenario.options().getOrDefault(key, List.of());
    if (!values.isEmpty()) {
      add(topic, start + String.join(", ", values) + ".");
    }
  }
}
