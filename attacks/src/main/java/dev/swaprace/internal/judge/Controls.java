package dev.swaprace.internal.judge;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.Openings;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.WatchedCopy;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Move;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Make each run that the judge compares with, once. The judge asks for the same ones whatever the
 * search has run so far, so every shard says the same.
 */
final class Controls {
  private static final int MAX_REMEMBERED = 2048;
  private static final int MAX_TRIES = 3;

  private final Trials trials;
  private final RunResult clean;
  private final boolean steady;
  private final Openings openings;
  private final Map<String, Move> moves;
  private final Severities severities;
  private final Map<String, Effects> known = new Recent<>(MAX_REMEMBERED);

  /** Take the clean run, and whether one run shows what a schedule does. */
  Controls(
      Trials trials,
      RunResult clean,
      boolean steady,
      Openings openings,
      Map<String, Move> moves,
      Severities severities) {
    this.trials = trials;
    this.clean = clean;
    this.steady = steady;
    this.openings = openings;
    this.moves = moves;
    this.severities = severities;
  }

  /** Keep what a run of the search shows, if the judge may ask for it. */
  void learn(RunResult run) {
    if (run.allFired() && run.fired().stream().allMatch(Judge::isGiven) && isSure(run)) {
      known.computeIfAbsent(key(run.schedule()), unused -> effects(run));
    }
  }

  Effects of(Schedule schedule) {
    return known.computeIfAbsent(
        key(schedule),
        unused -> {
          RunResult run = trials.run(schedule);
          for (int number = 2; number <= MAX_TRIES && !isSure(run); number++) {
            run = trials.run(schedule, number);
          }
          return effects(run);
        });
  }

  /** A move that does no harm only by chance would make up a guard, or a window. */
  private boolean isSure(RunResult run) {
    return steady || !run.harms().isEmpty();
  }

  /** Say how many runs in a row must show a difference before it is no chance. */
  int samples() {
    return steady ? MAX_TRIES : 2 * MAX_TRIES;
  }

  /** Make a run once more. Each number, from 2, gives a run of its own. */
  Effects repeat(Schedule schedule, int number) {
    return known.computeIfAbsent(
        key(schedule) + number, unused -> effects(trials.run(schedule, number)));
  }

  /** Add a move to others, and give what came of it if it could be made. */
  Optional<Effects> of(Schedule context, Schedule.Action move) {
    return Optional.of(move)
        .filter(action -> action.before() != null || canPlant(action))
        .map(action -> of(context.then(action)))
        .filter(effects -> effects.fired().contains(move));
  }

  boolean canPlant(Schedule.Action action) {
    return (action.move().equals(WatchedCopy.NAME) || Moves.named(moves, action.move()).plantable())
        && isInReachAtStart(action.entry());
  }

  /** In a shared directory, whoever comes first makes the directories above an entry too. */
  private boolean isInReachAtStart(EntryName entry) {
    return !openings.atStart(entry, Role.LEAF, Moves.named(moves, Moves.SYMLINK)).isEmpty()
        || (entry.isInside()
            && !Names.varies(entry)
            && !clean.territories().trusts(entry)
            && atStart(entry.parent()) == Kind.MISSING
            && isInReachAtStart(entry.parent()));
  }

  /** Say whether an attack's carrier came before its name existed, and that is not too random. */
  boolean hasGuessed(Attack attack) {
    return !attack.carrier().guess().isEmpty()
        && !severities.guessesRandomName(attack.carrier(), attack.run());
  }

  /** Say what an entry holds at the start. */
  Kind atStart(EntryName entry) {
    return openings.kindAtStart(entry);
  }

  /** List the forms of a move that the search would plant on an entry. */
  List<State> states(String move, EntryName entry, Kind usedAs) {
    Role role = usedAs == Kind.DIRECTORY ? Role.PARENT : Role.LEAF;
    return openings.states(Moves.named(moves, move), entry, null, role, atStart(entry));
  }

  private Effects effects(RunResult run) {
    return Effects.of(
        run,
        done -> !done.kind().needsDefeatedCheck() && !severities.isIntended(done, run),
        clean.seen().read()::contains);
  }

  private static String key(Schedule schedule) {
    return Text.digest(16, schedule.label(), schedule.additions().toString());
  }
}
