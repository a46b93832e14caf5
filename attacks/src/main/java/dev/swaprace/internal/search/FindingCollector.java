package dev.swaprace.internal.search;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Causes;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.Names;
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
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gather the harms of all runs into findings, and replay each before it is reported. */
public final class FindingCollector {
  private static final int EXAMPLES = 3;
  private static final int TRIES = 3;
  private static final int MAX_RACES = 1000;

  private static final class Group {
    final List<Finding> best = new ArrayList<>();
    int count;

    /**
     * The best example of a race for each set of moves, and the sets that do the harm when planted.
     */
    final Map<String, Finding> races = new HashMap<>();

    final Set<String> planted = new HashSet<>();

    Finding first() {
      return best.get(0);
    }
  }

  private final Map<String, Group> groups = new LinkedHashMap<>();
  private final Escapes escapes = new Escapes();
  private final Causes causes;
  private final SeverityRules rules;
  private final FindingDescriber describer;
  private final Remarks remarks;

  FindingCollector(
      Causes causes, SeverityRules rules, FindingDescriber describer, Remarks remarks) {
    this.causes = causes;
    this.rules = rules;
    this.describer = describer;
    this.remarks = remarks;
  }

  /** Describe the harms of one run that count, one for each cause. */
  public List<Finding> findingsOf(RunResult run) {
    return findingsOf(run, false);
  }

  private List<Finding> findingsOf(RunResult run, boolean workPlanted) {
    Map<String, Finding> found = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (HarmDone done :
        run.harms().stream().sorted(Comparator.comparingInt(HarmDone::call)).toList()) {
      Severity severity = rules.severity(done, run);
      if (severity != null && seen.add(done.kind().key() + " " + severity + done.site().key())) {
        Finding finding =
            describer.describe(
                done, run, causes.of(done.kind().key(), done.site()), severity, workPlanted);
        found.merge(
            finding.cause(), finding, (a, b) -> b.severity().compareTo(a.severity()) < 0 ? b : a);
      }
    }
    return List.copyOf(found.values());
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
    if (rules.count(run)) {
      escapes.enter(run);
    }
  }

  /** Count one run's finding, and perhaps keep it as an example. */
  public void count(Finding finding, boolean asExample) {
    Group group = groups.computeIfAbsent(finding.cause(), cause -> new Group());
    group.count++;
    if (asExample) {
      if (finding.timing() == Timing.PLANTED) {
        group.planted.add(moves(finding));
      } else if (group.races.size() < MAX_RACES) {
        group.races.merge(moves(finding), finding, BinaryOperator.minBy(Finding.BEST_EXAMPLE));
      }
      group.best.add(finding);
      group.best.sort(Finding.BEST_EXAMPLE);
      group.best.subList(Math.min(EXAMPLES, group.best.size()), group.best.size()).clear();
    }
  }

  private static String moves(Finding finding) {
    return finding.example().schedule().actions().stream()
        .map(action -> action.before(null).label())
        .collect(joining());
  }

  public int errors() {
    return (int) withExample().filter(group -> group.first().severity() == Severity.ERROR).count();
  }

  private Stream<Group> withExample() {
    return groups.values().stream().filter(group -> !group.best.isEmpty());
  }

  /** Replay each finding, and see whether its moves work when planted. */
  List<Finding> confirm(Runner runner, Options options) {
    escapes.note().ifPresent(remarks::note);
    Map<Schedule, RunResult> evidence = new HashMap<>();
    List<Finding> findings = new ArrayList<>();
    // Time may run out. So errors come first, and last the hangs, which take a time-out each.
    Comparator<Group> order =
        Comparator.comparing((Group group) -> group.first().severity())
            .thenComparing(group -> group.first().harm() == Harm.HANG);
    for (Group group : withExample().sorted(order).toList()) {
      try {
        Finding finding = replay(group.best, runner, evidence);
        if (finding != null
            && !finding.fails(options.failOn())
            && options.failOn().covers(finding.harm(), finding.severity(), Timing.RACE)) {
          finding = trueRace(group, runner, evidence).orElse(finding);
        }
        if (finding != null) {
          findings.add(finding.withCount(group.count));
        }
        if (finding == null || finding.severity() != group.first().severity()) {
          unconfirmed(group.first(), options);
        }
      } catch (Halted halted) {
        findings.add(
            group
                .first()
                .withCount(group.count)
                .withCaveat(
                    "The search ended before this could be replayed. Replay it to see that it comes"
                        + " back."));
      }
    }
    return findings;
  }

  /**
   * Where only races fail the run, a link that can be planted must not hide a check that is
   * defeated at the same site.
   */
  private Optional<Finding> trueRace(
      Group group, Runner runner, Map<Schedule, RunResult> evidence) {
    return group.races.entrySet().stream()
        .filter(race -> !group.planted.contains(race.getKey()))
        .map(Map.Entry::getValue)
        .sorted(Finding.BEST_EXAMPLE)
        .flatMap(race -> Stream.ofNullable(replay(List.of(race), runner, evidence)))
        .filter(race -> race.timing() == Timing.RACE && race.severity() == group.first().severity())
        .findFirst();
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
      Finding again = find(run, wanted);
      if (again != null) {
        return again.timing() == Timing.RACE && worksPlanted(runner, again)
            ? find(findingsOf(run, true), wanted)
            : again;
      }
    }
    return null;
  }

  private void unconfirmed(Finding finding, Options options) {
    String text =
        "One run did harm that no replay did again ("
            + Timeline.effect(finding.example().timeline())
            + ", after "
            + finding.example().schedule().label()
            + "). The target depends on timing or chance: make it deterministic.";
    if (finding.fails(options.failOn())) {
      remarks.reason(text);
    } else {
      remarks.note(text);
    }
  }

  /** Find the same finding in another run. */
  public @Nullable Finding find(RunResult run, Finding wanted) {
    return find(findingsOf(run), wanted);
  }

  private static @Nullable Finding find(List<Finding> findings, Finding wanted) {
    return findings.stream()
        .filter(finding -> finding.id().equals(wanted.id()))
        .findFirst()
        .orElse(null);
  }

  private boolean worksPlanted(Runner runner, Finding finding) {
    Schedule schedule = finding.example().schedule();
    List<Schedule.Action> planted = new ArrayList<>();
    for (Schedule.Action action : schedule.actions()) {
      // That two places lie on different file systems is so from the start.
      boolean given = action.move().equals(Moves.EXDEV);
      if (!given && (Names.varies(action.entry()) || !describer.moveOf(action).plantable())) {
        return false;
      }
      planted.add(given ? action : action.before(null));
    }
    return find(
            runner.run(new Schedule(planted, schedule.additions()), Plan.Purpose.ATTACK), finding)
        != null;
  }
}
