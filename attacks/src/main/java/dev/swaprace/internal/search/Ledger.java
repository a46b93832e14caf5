package dev.swaprace.internal.search;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.report.Causes;
import dev.swaprace.internal.report.Finding;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.run.Damage;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gather the harms of all runs into findings, and replay each before it is reported. */
public final class Ledger {
  private static final int EXAMPLES = 3;
  private static final int TRIES = 3;

  private static final class Group {
    final List<Sighting> best = new ArrayList<>();
    int count;
  }

  private final Map<String, Group> groups = new LinkedHashMap<>();
  private final Causes causes;
  private final Policy policy;
  private final Remarks remarks;
  private final Reach reach;

  Ledger(Causes causes, Policy policy, Remarks remarks, Reach reach) {
    this.reach = reach;
    this.causes = causes;
    this.policy = policy;
    this.remarks = remarks;
  }

  /** List the harms of a run that count, one for each cause. */
  public List<Sighting> sightings(RunResult run) {
    Map<String, Sighting> found = new LinkedHashMap<>();
    Set<String> done = new HashSet<>();
    for (Damage damage :
        run.damages().stream().sorted(Comparator.comparingInt(Damage::call)).toList()) {
      Severity severity = policy.severity(damage, run);
      if (severity != null && done.add(damage.harm() + " " + severity + damage.site().key())) {
        Sighting sighting =
            Sighting.of(causes.of(damage.harm().name(), damage.site()), severity, damage, run)
                .told(run, reach);
        found.merge(
            sighting.cause(), sighting, (a, b) -> b.severity().compareTo(a.severity()) < 0 ? b : a);
      }
    }
    return List.copyOf(found.values());
  }

  /** Enter all that a run showed, and return its harms. */
  public List<Sighting> enter(RunResult run) {
    remark(run);
    List<Sighting> sightings = sightings(run);
    sightings.forEach(sighting -> count(sighting, true));
    return sightings;
  }

  public void remark(RunResult run) {
    run.gaps().forEach(remarks::reason);
    run.notes().forEach(remarks::note);
  }

  /** Count one harm, and perhaps keep its run as an example. */
  public void count(Sighting sighting, boolean asExample) {
    Group group = groups.computeIfAbsent(sighting.cause(), cause -> new Group());
    group.count++;
    if (asExample) {
      group.best.add(sighting);
      group.best.sort(Sighting.BEST);
      group.best.subList(Math.min(EXAMPLES, group.best.size()), group.best.size()).clear();
    }
  }

  public @Nullable Sighting best(String cause) {
    Group group = groups.get(cause);
    return group == null || group.best.isEmpty() ? null : group.best.get(0);
  }

  public int errors() {
    return (int)
        groups.values().stream()
            .filter(
                group -> !group.best.isEmpty() && group.best.get(0).severity() == Severity.ERROR)
            .count();
  }

  /** Replay and describe each finding. Unless every planted move has been tried, try this one's. */
  List<Finding> confirm(Runner runner, Options options, boolean plantedTried) {
    Map<Schedule, RunResult> evidence = new HashMap<>();
    List<Finding> findings = new ArrayList<>();
    // Time may run out. So errors come first, and last the hangs, which take a time-out each.
    for (Group group :
        groups.values().stream()
            .filter(group -> !group.best.isEmpty())
            .sorted(
                Comparator.comparing((Group group) -> group.best.get(0).severity())
                    .thenComparing(group -> group.best.get(0).damage().harm() == Harm.HANG))
            .toList()) {
      Sighting best = group.best.get(0);
      try {
        Finding finding = replay(group, runner, evidence, plantedTried);
        if (finding != null) {
          findings.add(finding);
        }
        if (finding == null || finding.severity() != best.severity()) {
          unconfirmed(best, options);
        }
      } catch (Halted halted) {
        findings.add(
            requireNonNull(best.draft())
                .withCount(group.count)
                .withCaveat(
                    "The search ended before this could be replayed. Replay it to see that it comes"
                        + " back."));
      }
    }
    return findings;
  }

  private @Nullable Finding replay(
      Group group, Runner runner, Map<Schedule, RunResult> evidence, boolean plantedTried) {
    for (int attempt = 0; attempt < TRIES * group.best.size(); attempt++) {
      Sighting wanted = group.best.get(attempt / TRIES);
      boolean clean = wanted.schedule().equals(Schedule.CLEAN);
      RunResult run = attempt == 0 ? evidence.get(wanted.schedule()) : null;
      run =
          run != null
              ? run
              : runner.run(wanted.schedule(), clean ? Plan.Purpose.CLEAN : Plan.Purpose.EVIDENCE);
      evidence.put(wanted.schedule(), run);
      Sighting again = find(run, wanted);
      if (again != null) {
        Timing timing =
            again.timing() == Timing.RACE && !plantedTried && worksPlanted(runner, again)
                ? Timing.PLANTED
                : again.timing();
        return Story.tell(again, timing, group.count, run, reach);
      }
    }
    return null;
  }

  private void unconfirmed(Sighting sighting, Options options) {
    String text =
        "One run did harm that no replay did again ("
            + sighting.damage().effect()
            + ", after "
            + sighting.schedule().label()
            + "). The target depends on timing or chance: make it deterministic.";
    if (sighting.severity().compareTo(options.failOn()) <= 0) {
      remarks.reason(text);
    } else {
      remarks.note(text);
    }
  }

  public @Nullable Sighting find(RunResult run, Sighting wanted) {
    return sightings(run).stream().filter(wanted::sameAs).findFirst().orElse(null);
  }

  private boolean worksPlanted(Runner runner, Sighting sighting) {
    List<Schedule.Action> planted = new ArrayList<>();
    for (Schedule.Action action : sighting.schedule().actions()) {
      if (Names.varies(action.entry())
          || Set.of(Moves.RESTORE, "fail", "move-out").contains(action.move())) {
        return false;
      }
      planted.add(new Schedule.Action(action.move(), action.variant(), action.entry(), null));
    }
    return find(
            runner.run(new Schedule(planted, sighting.schedule().additions()), Plan.Purpose.ATTACK),
            sighting)
        != null;
  }
}
