package dev.swaprace.internal.search;

import static java.util.stream.Collectors.toCollection;

import dev.swaprace.internal.attacker.Openings;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Timing;
import dev.swaprace.spi.Move;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Tell a race from a link that is simply followed: in a race, the same move does no such harm when
 * it is planted.
 */
final class Timings {
  private static final int MAX_REMEMBERED = 2048;
  private static final String ANY_HARM = "";

  /**
   * Hold what a run of planted moves showed.
   *
   * @param harms a hash of each harm with its site
   * @param followed whether any call got at what was planted
   */
  private record Control(Set<Integer> harms, boolean followed) {}

  private final Runner runner;
  private final Openings openings;
  private final RootTrust trust;
  private final Map<String, Move> moves;
  private final Map<String, Control> controls = new Recent<>(MAX_REMEMBERED);

  Timings(Runner runner, Openings openings, Map<String, Move> moves, RootTrust trust) {
    this.trust = trust;
    this.runner = runner;
    this.openings = openings;
    this.moves = moves;
  }

  /** Keep what a run of the search shows, which spares most further runs. */
  void learn(RunResult run) {
    if (run.schedule().actions().stream().allMatch(Timings::isGiven)) {
      controls.computeIfAbsent(key(run.schedule()), unused -> control(run));
    }
  }

  /** That two places lie on different file systems is so from the start. */
  private static boolean isGiven(Schedule.Action action) {
    return action.before() == null || action.move().equals(Moves.EXDEV);
  }

  /**
   * Decide for one harm. It goes by fixed further runs, so that every shard says the same. With no
   * time for them, it is a race.
   */
  Timing of(HarmDone done, RunResult run) {
    if (run.fired().stream().map(Fired::action).allMatch(Timings::isGiven)) {
      return Timing.PLANTED;
    }
    // These harms count only in a race.
    boolean raced =
        done.kind().needsDefeatedCheck()
            || run.fired().stream().anyMatch(move -> trust.trusts(move.action().entry()));
    try {
      return !raced && worksPlanted(done, run) ? Timing.PLANTED : Timing.RACE;
    } catch (Halted halted) {
      return Timing.RACE;
    }
  }

  private boolean worksPlanted(HarmDone done, RunResult run) {
    List<Schedule.Action> given =
        run.fired().stream()
            .map(Fired::action)
            .filter(action -> action.move().equals(Moves.EXDEV))
            .toList();
    Set<EntryName> linked =
        run.fired().stream()
            .filter(move -> !move.decoy().isEmpty())
            .map(move -> move.action().entry())
            .collect(toCollection(HashSet::new));
    List<Fired> made =
        run.fired().stream()
            .filter(move -> !given.contains(move.action()) && !moveOf(move).restores())
            .filter(
                move ->
                    !move.action().variant().equals(Moves.AGAIN)
                        || linked.add(move.action().entry()))
            .toList();
    Schedule start = new Schedule(given, run.schedule().additions());
    boolean followed = false;
    // Another decoy may only have failed an earlier call, so the plainest link is asked first.
    for (Fired move : made) {
      Optional<Control> control = plainest(move).map(action -> run(start.then(action)));
      if (control.filter(each -> shows(each, done)).isPresent()) {
        return true;
      }
      followed |= control.map(Control::followed).orElse(true);
    }
    if (!followed
        || made.stream()
            .anyMatch(move -> Names.varies(move.action().entry()) || !moveOf(move).plantable())) {
      return false;
    }
    Schedule all = start;
    for (Fired move : made) {
      all = all.then(move.action().before(null));
    }
    return shows(run(all), done);
  }

  private Optional<Schedule.Action> plainest(Fired move) {
    Schedule.Action action = move.action();
    if (!action.move().equals(Moves.SYMLINK) || action.variant().isEmpty()) {
      return Optional.empty();
    }
    Recipe.Form form =
        action.variant().equals(Moves.AGAIN)
            ? Recipe.Form.PLAIN
            : Recipe.parse(action.variant()).form();
    return openings.atStart(action.entry(), move.role(), moveOf(move)).stream()
        .findFirst()
        .map(
            first ->
                new Schedule.Action(
                    first.move(),
                    Recipe.parse(first.variant()).in(form).variant(),
                    first.entry(),
                    null));
  }

  private Control run(Schedule schedule) {
    return controls.computeIfAbsent(
        key(schedule), unused -> control(runner.run(schedule, Plan.Purpose.ATTACK)));
  }

  private static String key(Schedule schedule) {
    return Text.digest(16, schedule.label(), schedule.additions().toString());
  }

  private static boolean shows(Control control, HarmDone done) {
    return control.harms().contains(hash(done.kind(), done.site()));
  }

  /** Which harm a call does through a link is the decoy's doing, and no check's. */
  private static int hash(HarmKind kind, Site site) {
    return hash(kind.hitsDecoy() ? ANY_HARM : kind.key(), site);
  }

  private static int hash(String harm, Site site) {
    return (harm + site.stack()).hashCode();
  }

  private static Control control(RunResult run) {
    Set<Integer> harms = new HashSet<>();
    Map<String, Set<HarmKind>> byFile = new HashMap<>();
    for (HarmDone done : run.harms()) {
      harms.add(hash(done.kind(), done.site()));
      if (done.call() >= 0) {
        byFile
            .computeIfAbsent(
                run.trace().get(done.call()).subject().reached(), file -> new HashSet<>())
            .add(done.kind());
      }
    }
    boolean followed = false;
    for (Call call : run.trace()) {
      followed |= call.escaped();
      // Only the first call that harms a file is blamed, and a change may fail for what an earlier
      // one did.
      if (call.escaped() && call.request().destructive() && call.operation() != Operation.OPEN) {
        harms.add(hash(ANY_HARM, call.site()));
      }
      for (HarmKind kind : byFile.getOrDefault(call.subject().reached(), Set.of())) {
        // A file that is deleted in the end no longer shows that it was written.
        boolean wrote =
            call.request().writes()
                && kind.hitsDecoy()
                && (call.request().flags().contains(Flag.TRUNCATE) || run.ending().succeeded());
        if (!call.failed() && (wrote || kind.fit(call.request()) == 2)) {
          harms.add(hash(kind, call.site()));
        }
      }
    }
    return new Control(Set.copyOf(harms), followed);
  }

  private Move moveOf(Fired move) {
    return Moves.named(moves, move.action().move());
  }
}
