package dev.swaprace.internal.finding;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.driver.Halted;
import dev.swaprace.internal.driver.Remarks;
import dev.swaprace.internal.driver.Runner;
import dev.swaprace.internal.judge.Judge;
import dev.swaprace.internal.judge.Ruling;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gather the harms of all runs into findings, and replay each before it is reported. */
public final class FindingCollector {
  /** The caveat of a finding that is not confirmed. */
  public static final String NOT_REPLAYED =
      "The search ended before this could be replayed. Replay it to see that it comes back.";

  private static final int EXAMPLES = 3;
  private static final int TRIES = 3;

  private static final class Group {
    final List<Finding> best = new ArrayList<>();
    int count;
    boolean tried;

    Finding first() {
      return best.get(0);
    }
  }

  private final Map<String, Group> groups = new LinkedHashMap<>();
  private final Set<String> announced = new HashSet<>();
  private final Escapes escapes = new Escapes();
  private final Judge judge;
  private final FailOn failOn;
  private final FindingDescriber describer;
  private final Remarks remarks;

  public FindingCollector(Judge judge, FailOn failOn, FindingDescriber describer, Remarks remarks) {
    this.judge = judge;
    this.failOn = failOn;
    this.describer = describer;
    this.remarks = remarks;
  }

  /** Describe the harms of one run that count, one for each id. */
  public List<Finding> findingsOf(RunResult run) {
    judge.learn(run);
    List<Finding> found = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (HarmDone done :
        run.harms().stream().sorted(Comparator.comparingInt(HarmDone::call)).toList()) {
      Severity severity = null;
      try {
        severity = judge.severity(done, run);
        Call call = done.call() < 0 ? null : run.trace().get(done.call());
        if (severity != null
            && seen.add(
                severity + describer.identities().bug(done.kind().key(), done.site(), call))) {
          found.add(describer.describe(done, run, judge.rule(done, run, severity)));
        }
      } catch (Halted halted) {
        remarks.reason(
            "The search ended before it could judge that the target "
                + done.effect()
                + ". Raise --budget.");
        Optional.ofNullable(severity)
            .flatMap(known -> unjudged(done, run, known))
            .ifPresent(found::add);
      }
    }
    return found;
  }

  /** Keep a harm whose flaw is not known, if it would count the same whichever that is. */
  private Optional<Finding> unjudged(HarmDone done, RunResult run, Severity severity) {
    Harm harm = done.kind().harm();
    Timing timing = run.fired().stream().allMatch(Judge::isGiven) ? Timing.PLANTED : Timing.RACE;
    return judge.isNeverMeant(done)
            && failOn.covers(harm, severity, Timing.PLANTED)
                == failOn.covers(harm, severity, Timing.RACE)
        ? Optional.of(
            describer.describe(done, run, new Ruling(severity, timing, null, -1, List.of())))
        : Optional.empty();
  }

  /** Enter all that a run showed, and return its findings. */
  public List<Finding> enter(RunResult run) {
    remark(run);
    List<Finding> findings = findingsOf(run);
    findings.forEach(finding -> count(finding, true));
    return findings;
  }

  public void remark(RunResult run) {
    run.gaps().forEach(remarks::reason);
    run.notes().forEach(remarks::note);
    if (judge.counts(run)) {
      escapes.enter(run);
    }
  }

  /** Count one run's finding, and perhaps keep it as an example. */
  public void count(Finding finding, boolean asExample) {
    Group group = groups.computeIfAbsent(finding.id(), id -> new Group());
    group.count++;
    if (asExample) {
      group.best.add(finding);
      group.best.sort(Finding.BEST_EXAMPLE);
      group.best.subList(Math.min(EXAMPLES, group.best.size()), group.best.size()).clear();
    }
  }

  /** Count the errors that the user is told of. */
  public int errorsNotMeant() {
    return (int)
        withExample()
            .map(Group::first)
            .filter(finding -> finding.severity() == Severity.ERROR && !finding.isMeant())
            .count();
  }

  /** Replay the first wanted finding of each cause that is new, and hand it on if it comes back. */
  public void confirmEarly(Runner runner, Predicate<Finding> wanted, Consumer<Finding> confirmed) {
    for (Group group : withExample().filter(each -> !each.tried).toList()) {
      group.tried = true;
      if (wanted.test(group.first()) && announced.add(Cause.tie(group.first().site()))) {
        try {
          Optional.ofNullable(replay(group.best, runner, new HashMap<>())).ifPresent(confirmed);
        } catch (Halted halted) {
          return;
        }
      }
    }
  }

  public boolean found(Predicate<Finding> wanted) {
    return Finding.withoutLesserForms(withExample().map(Group::first).toList()).stream()
        .anyMatch(wanted);
  }

  private Stream<Group> withExample() {
    return groups.values().stream().filter(group -> !group.best.isEmpty());
  }

  /**
   * Replay each finding.
   *
   * @param replaysMeant whether also those that the user means, of which a suite has one for nearly
   *     each line
   */
  public List<Finding> confirm(Runner runner, Options options, boolean replaysMeant) {
    escapes.note().ifPresent(remarks::note);
    Map<Schedule, RunResult> evidence = new HashMap<>();
    List<Finding> findings = new ArrayList<>();
    // Time may run out. So errors come first, and last the hangs, which take a time-out each.
    Comparator<Group> order =
        Comparator.comparing((Group group) -> group.first().severity())
            .thenComparing(group -> group.first().harm() == Harm.HANG);
    List<Finding> wanted = Finding.withoutLesserForms(withExample().map(Group::first).toList());
    for (Group group :
        wanted.stream()
            .map(finding -> requireNonNull(groups.get(finding.id())))
            .sorted(order)
            .toList()) {
      try {
        Finding finding =
            replaysMeant || !group.first().isMeant()
                ? replay(group.best, runner, evidence)
                : group.first();

        if (finding == null) {
          unconfirmed(group.first(), options);
        } else {
          findings.add(finding.withCount(group.count));
        }
      } catch (Halted halted) {
        findings.add(group.first().withCount(group.count).withCaveat(NOT_REPLAYED));
      }
    }
    return findings;
  }

  private @Nullable Finding replay(
      List<Finding> examples, Runner runner, Map<Schedule, RunResult> evidence) {
    for (int attempt = 0; attempt < TRIES * examples.size(); attempt++) {
      Finding wanted = examples.get(attempt / TRIES);
      Schedule schedule = wanted.example().schedule();
      RunResult run = attempt == 0 ? evidence.get(schedule) : null;
      run =
          run != null
              ? run
              : runner.run(
                  schedule,
                  schedule.equals(Schedule.CLEAN) ? Plan.Purpose.CLEAN : Plan.Purpose.EVIDENCE);
      evidence.put(schedule, run);
      List<Finding> found = findingsOf(run);
      Optional<Finding> again =
          found.stream().filter(finding -> finding.id().equals(wanted.id())).findFirst();
      if (again.isEmpty() && attempt == TRIES * examples.size() - 1) {
        again = byAnotherStack(found, wanted);
      }
      if (again.isPresent()) {
        return again.get();
      }
    }
    return null;
  }

  /**
   * Where the order of events decides who calls a function, a harm may come back by a stack that no
   * other run had.
   */
  private Optional<Finding> byAnotherStack(List<Finding> found, Finding wanted) {
    return found.stream()
        .filter(
            other ->
                other.harm() == wanted.harm()
                    && other.severity() == wanted.severity()
                    && other.site().key().equals(wanted.site().key())
                    && other.timing() == wanted.timing()
                    && !groups.containsKey(other.id()))
        .findFirst()
        .map(other -> other.knownAs(wanted));
  }

  private void unconfirmed(Finding finding, Options options) {
    Note text =
        Note.Topic.UNCONFIRMED.note(
            "One run did harm that no replay did again ("
                + Timeline.effect(finding.example().timeline())
                + ", after "
                + finding.example().schedule().label()
                + "). The target depends on timing or chance: make it deterministic.");
    if (finding.fails(options.failOn())) {
      remarks.reason(text);
    } else {
      remarks.note(text);
    }
  }

  /** Find the same harm at the same site in another run, whatever flaw lets it happen there. */
  public @Nullable Finding find(RunResult run, Finding wanted) {
    return findingsOf(run).stream()
        .filter(
            finding ->
                finding.bug().equals(wanted.bug()) && finding.severity() == wanted.severity())
        .findFirst()
        .orElse(null);
  }
}
