package dev.swaprace.internal.judge;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.report.Judgement;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.Openings;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import dev.swaprace.spi.Move;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Say how much a harm counts, and which {@link Flaw} lets it happen. */
public final class Judge {
  private final RootPaths roots;
  private final Severities severities;
  private final Controls controls;
  private final EntryGuards guards;
  private final PlantedHarms planted;
  private final TakenIn takenIn;
  private final SourceFiles sources;

  public Judge(
      Trials trials,
      RunResult clean,
      boolean steady,
      Options options,
      Openings openings,
      Map<String, Move> moves,
      RootPaths roots) {
    this.roots = roots;
    severities = new Severities(trials, clean, options, moves, roots);
    controls = new Controls(trials, clean, steady, openings, moves, severities);
    guards = new EntryGuards(controls);
    planted = new PlantedHarms(controls, roots);
    takenIn = new TakenIn(trials, clean);
    sources = new SourceFiles(options);
  }

  /** Say whether a move takes no timing. Two places lie on different file systems all along. */
  public static boolean isGiven(Fired move) {
    return move.action().before() == null || Attack.is(move, Moves.EXDEV);
  }

  /** Find the move through which a harm went. */
  public static Fired carrierOf(HarmDone done, RunResult run) {
    return Attack.carrierOf(done, run);
  }

  /** Keep what a run of the search shows, which spares most further runs. */
  public void learn(RunResult run) {
    controls.learn(run);
  }

  /** Say whether each move of a run can give an attacker something new. */
  public boolean counts(RunResult run) {
    return run.fired().stream().allMatch(move -> roots.counts(move, run.trace()));
  }

  /** Weigh a harm. Give nothing for what is intended, or gives the attacker nothing new. */
  public @Nullable Severity severity(HarmDone done, RunResult run) {
    return severities.isIntended(done, run)
            || !counts(run)
            || (done.kind().needsDefeatedCheck()
                && (run.fired().isEmpty() || !takenIn.isRefusedIfPlanted(Attack.of(done, run))))
        ? null
        : severities.of(done, run);
  }

  /**
   * Say whether a run has needed a name that nobody can guess, so that it can give only warnings.
   */
  public boolean guessesRandomName(RunResult run) {
    return run.fired().stream().anyMatch(move -> severities.guessesRandomName(move, run));
  }

  /** Say whether the target has a check of the content that a move has changed. */
  public boolean checksContent(Fired change, RunResult run) {
    return takenIn.isChecked(change, run);
  }

  /** Find the flaw behind a harm that counts. */
  public Ruling rule(HarmDone done, RunResult run, Severity severity) {
    if (run.fired().isEmpty()) {
      return new Ruling(severity, Timing.PLANTED, null, -1, List.of());
    }
    Attack attack = Attack.of(done, run);
    Diagnosis found = diagnose(attack);
    Guard guard = found.guard();
    return new Ruling(
        severity,
        found.flaw().timing,
        new Judgement(
            found.flaw(),
            guard == null ? null : guard.site(),
            sources.nameOf(done.site()),
            found.flaw() == Flaw.FOLLOWS_LINKS && sources.followLinks(done.site())),
        guard == null ? -1 : guard.indexIn(run),
        found.caveats());
  }

  /** Say whether a harm fails the run whichever flaw is behind it. */
  public boolean isNeverMeant(HarmDone done) {
    return !sources.followLinks(done.site());
  }

  private record Diagnosis(Flaw flaw, @Nullable Guard guard, List<String> caveats) {
    Diagnosis(Flaw flaw, Optional<Guard> guard) {
      this(flaw, guard.orElse(null), List.of());
    }
  }

  private Diagnosis diagnose(Attack whole) {
    for (Fired move : whole.moves()) {
      if (roots.trusts(move.action().entry()) && !isGiven(move)) {
        Optional<Guard> guard = roots.guardBefore(move, whole.run());
        return new Diagnosis(guard.isPresent() ? Flaw.DEFEATED_GUARD : Flaw.OPEN_WINDOW, guard);
      }
    }
    if (whole.harm() == Harm.TAMPER) {
      return new Diagnosis(Flaw.DEFEATED_GUARD, TakenIn.checkOfContent(whole));
    }
    // Most harm in code with no guard is settled by one run that the search makes anyway.
    if (whole.harm() != Harm.PUBLISH && guards.isUnguarded(whole.alone())) {
      return unguarded(whole.alone(), true);
    }
    Attack attack = shrink(whole);
    Optional<Guard> guard = guards.find(attack);
    if (attack.harm() == Harm.PUBLISH) {
      return new Diagnosis(guard.isPresent() ? Flaw.DEFEATED_GUARD : Flaw.OPEN_WINDOW, guard);
    }
    // Another move may only choose the branch. Its guard counts if the carrier alone gets nowhere.
    if (guard.isEmpty()
        && attack.hostile().size() > 1
        && planted.of(attack.alone(), any -> true).isEmpty()) {
      guard =
          attack.hostile().stream()
              .skip(1)
              .flatMap(move -> guards.find(attack.through(move)).stream())
              .findFirst();
    }
    boolean noTiming = planted.needsNoTiming(attack);
    return guard.isPresent()
        ? new Diagnosis(noTiming ? Flaw.HOLE_IN_GUARD : Flaw.DEFEATED_GUARD, guard)
        : unguarded(
            attack, noTiming || guards.lacksNeighbour(attack) || guards.isStoppedByTest(attack));
  }

  /** Drop the moves on each other entry that the harm does not need. */
  private Attack shrink(Attack whole) {
    Attack attack = whole;
    for (EntryName other :
        whole.moves().stream().map(move -> move.action().entry()).distinct().toList()) {
      Attack fewer =
          attack.with(
              attack.moves().stream()
                  .filter(move -> !move.action().entry().equals(other))
                  .toList());
      if (!other.equals(whole.entry()) && controls.of(fewer.schedule()).repeats(whole.done())) {
        attack = fewer;
      }
    }
    return attack;
  }

  private Diagnosis unguarded(Attack attack, boolean getsThroughPlanted) {
    Predicate<Harm> asGrave = harm -> gravity(harm) >= gravity(attack.harm());
    Set<Harm> harms = planted.of(attack, asGrave);
    if (harms.isEmpty() && !getsThroughPlanted) {
      return new Diagnosis(Flaw.OPEN_WINDOW, Optional.empty());
    }
    boolean worse = !harms.isEmpty() && harms.stream().noneMatch(asGrave);
    return new Diagnosis(
        Attack.is(attack.carrier(), Moves.SYMLINK) ? Flaw.FOLLOWS_LINKS : Flaw.TRUSTS_ENTRY,
        null,
        worse
            ? List.of(
                "Timing makes it worse. A move that is planted on "
                    + attack.entry().heading()
                    + " does only this harm: "
                    + harms.stream().map(Words::of).collect(joining(", "))
                    + ". With a move in mid-run, "
                    + attack.done().site().label()
                    + " "
                    + attack.done().kind().title()
                    + ".")
            : List.of());
  }

  private static int gravity(Harm harm) {
    return switch (harm) {
      case READ -> 0;
      case CREATE -> 1;
      default -> 2;
    };
  }
}
