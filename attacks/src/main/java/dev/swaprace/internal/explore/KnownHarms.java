package dev.swaprace.internal.explore;

import dev.swaprace.internal.judge.Judge;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.model.Timing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Know which calls a move already leads to harm, and so which schedules could only repeat that. */
final class KnownHarms {
  /**
   * Hold what is known of one use and one entry on its way.
   *
   * @param cause the id of a finding there that fails the run or is meant, if there is one
   * @param planted whether that needs no timing
   * @param failing whether one move there makes the scenario red
   */
  record Known(@Nullable String cause, boolean planted, boolean failing) {
    static final Known HARM = new Known(null, false, false);

    Known and(Known other) {
      return new Known(
          cause == null ? other.cause : cause, planted || other.planted, failing || other.failing);
    }

    /** Keep only what holds for another too. */
    Known both(Known other) {
      return new Known(
          other.cause == null ? null : cause, planted && other.planted, failing && other.failing);
    }
  }

  /** One to enter code that the test does not reach, a link there, and its restore. */
  private static final int MOVES_ELSEWHERE = 3;

  private final SearchContext context;
  private final Places places;
  private final Tried tried;
  private final Map<EntryName, Known> entries = new HashMap<>();
  private final InnerWork innerWork;

  KnownHarms(SearchContext context) {
    this.context = context;
    places = context.places();
    tried = context.tried();
    innerWork = new InnerWork(places, tried);
  }

  void enter(RunSoFar run, List<Finding> findings) {
    RunResult result = run.result();
    if (run.isClean() || !result.schedule().additions().isEmpty()) {
      return;
    }
    innerWork.enter(result);
    boolean single = result.fired().size() == 1;
    if (single && tried.goesByLine()) {
      learnOfCallers(run, findings);
    }
    // All races on one line are one cause.
    findings.stream()
        .filter(
            each ->
                tried.goesByLine()
                    && each.timing() == Timing.RACE
                    && context.isCause(each)
                    && context.fails(each)
                    && tried.isSettledBy(each))
        .forEach(
            race ->
                tried.harmed(
                    new SuiteMemory.Raced(race.site().place()),
                    new Known(race.id(), false, false)));
    for (HarmDone done : result.harms()) {
      Fired carrier = Judge.carrierOf(done, result);
      State state = State.of(carrier);
      Known known = known(done, carrier, findings, single);
      if (known.planted() && !context.trust().trusts(carrier.action().entry())) {
        innerWork.followed(done, known);
      }
      if ((state.isLink() && done.wasRedirected() && (single || known.cause() != null))
          || ((state.isLink() || state instanceof State.Squat) && known.failing())) {
        EntryName entry = carrier.action().entry();
        entries.put(entry, known.and(of(entry).orElse(known)));
        int use = done.call() < 0 ? -1 : places.indexOf(result.trace().get(done.call()));
        if (use >= 0 && state.isLink() && done.wasRedirected()) {
          places.ofUse(use, entry).forEach(each -> tried.harmed(each, known));
        }
      }
    }
  }

  /**
   * A line leaves a link to its caller if it fails on it, or opens it and no harm follows. So does
   * one whose check sees the link and lets it pass, since another caller may act on that check.
   */
  private void learnOfCallers(RunSoFar run, List<Finding> findings) {
    Fired link = run.result().fired().get(0);
    if (link.call() < 0
        || !State.of(link).isLink()
        || context.trust().trusts(link.action().entry())) {
      return;
    }
    EntryName entry = link.action().entry();
    Call call = run.trace().get(link.call());
    int index = places.indexOf(call);
    boolean stopped =
        findings.isEmpty()
            && (run.backsOff(call)
                || (call.failed()
                    && !call.escaped()
                    && !context.baseline().clean().trace().get(Math.max(0, index)).failed()));
    boolean unheeded =
        findings.stream().anyMatch(finding -> finding.flaw() == Flaw.FOLLOWS_LINKS)
            && places.looksForLinks(index, entry).findAny().isPresent();
    if (index >= 0 && call.request().uses() && (stopped || unheeded)) {
      tried.leftToCaller(call, entry);
    }
  }

  private Known known(HarmDone done, Fired carrier, List<Finding> findings, boolean single) {
    boolean onlyWarns = context.trust().trusts(carrier.action().entry());
    return findings.stream()
        .filter(each -> each.harm() == done.kind().harm())
        .filter(each -> each.site().place().equals(done.site().place()))
        .filter(each -> onlyWarns || context.isCause(each))
        .map(
            each ->
                new Known(
                    each.id(),
                    each.timing() == Timing.PLANTED,
                    single && context.failsForCertain(each) && tried.isSettledBy(each)))
        .reduce(Known.HARM, Known::and);
  }

  /** Sum up the harms through an entry, with those that other tests have shown on its lines. */
  private Optional<Known> of(EntryName entry) {
    return Optional.ofNullable(entries.get(entry))
        .or(
            () ->
                uses(entry, tried.goesByLine() ? 0 : Integer.MAX_VALUE)
                    .flatMap(Optional::stream)
                    .reduce(Known::and));
  }

  private Stream<Optional<Known>> uses(EntryName entry, int from) {
    return places.usesThrough(entry, from).stream().map(use -> at(use, entry));
  }

  private Optional<Known> at(int use, EntryName entry) {
    List<Optional<Known>> each = places.ofUse(use, entry).stream().map(tried::harmAt).toList();
    Optional<Known> inAll =
        each.stream().allMatch(Optional::isPresent)
            ? each.stream().flatMap(Optional::stream).reduce(Known::both)
            : Optional.empty();
    return Stream.of(inAll, tried.harmAt(new SuiteMemory.Raced(places.lineOf(use))))
        .flatMap(Optional::stream)
        .reduce(Known::and);
  }

  /**
   * Say whether a schedule can be left out. One scenario gets every single attack, so that its
   * report shows each window and each harm. A suite gets only what could show another cause.
   */
  boolean cover(Candidate candidate) {
    Candidate.Tier tier = candidate.tier();
    boolean deep = tier == Candidate.Tier.DEEP;
    if (!deep && !tried.goesByLine()) {
      return false;
    }
    List<Schedule.Action> moves = candidate.schedule().actions();
    Schedule.Action move = candidate.move();

    boolean planted = moves.size() == 1 && move.before() == null;

    if ((deep || moves.size() > 1 || isBeforeALook(move))
        && moves.stream()
            .filter(context::changesEntry)
            .anyMatch(each -> failsOnItsWay(each.entry()))) {
      return true;
    }
    // In a suite, code that only a move reaches is often other tests' to race.
    boolean elsewhere = tried.goesByLine() && candidate.servesFrom() < 0;
    if ((deep
            && !isDirect(candidate, elsewhere)
            && (moves.stream().anyMatch(each -> of(each.entry()).isPresent())
                || (elsewhere && tried.knowsHarm())))
        || ((elsewhere || candidate.call().site().isInStartedProgram())
            && isSettledOnItsLine(candidate))
        || innerWork.isAProgramsOwnAffair(candidate)
        || innerWork.isAllThatItSteers(candidate)) {
      return true;
    }
    List<State> attacks = moves.stream().map(State::of).filter(each -> !each.onlySteers()).toList();
    if (candidate.servesFrom() < 0
        || attacks.isEmpty()
        || !attacks.stream().allMatch(State::isLink)
        || of(move.entry()).isEmpty()) {
      return false;
    }
    // Every later use by path gets a link of its own.
    boolean ownUse =
        State.of(move).isLink()
            && candidate.call().request().uses()
            && (!deep || Places.canBeLedAway(candidate.call(), move.entry()))
            && candidate.servesFrom() == places.indexOf(candidate.call())
            && !places.isUsedWhileHeld(candidate.call());
    Stream<Optional<Known>> served =
        ownUse
            ? Stream.of(at(candidate.servesFrom(), move.entry()))
            : uses(move.entry(), candidate.servesFrom());
    return served.allMatch(
        use ->
            use.filter(known -> deep || (known.cause() != null && (known.planted() || !planted)))
                .isPresent());
  }

  /**
   * A fallback within one line, such as a library's, can show no other cause if that line has a
   * race, or follows a link that is planted on the same entry.
   */
  private boolean isSettledOnItsLine(Candidate candidate) {
    Site site = candidate.call().site();
    Schedule.Action move = candidate.move();
    return tried.harmAt(new SuiteMemory.Raced(site.place())).isPresent()
        || (InnerWork.isOfALine(site)
            && State.of(move).isLink()
            && places.usesThrough(move.entry(), 0).stream()
                .filter(use -> places.lineOf(use).equals(site.place()))
                .flatMap(use -> at(use, move.entry()).stream())
                .anyMatch(known -> known.cause() != null && known.planted()));
  }

  /**
   * Say whether a schedule takes one step into other code, and then attacks a use there. Where
   * links are followed anyway, longer ways are countless, and lead to the same lines.
   */
  private static boolean isDirect(Candidate candidate, boolean elsewhere) {
    List<State> states = candidate.schedule().actions().stream().map(State::of).toList();
    if (elsewhere && states.size() > MOVES_ELSEWHERE) {
      return false;
    }
    List<State> placed =
        states.stream()
            .filter(each -> each != State.Plain.RESTORE && each != State.Plain.SAME_LINK)
            .toList();
    if (states.size() == 1) {
      return states.get(0) != State.Toggle.INSIDE_LINK;
    }
    Schedule.Action last =
        candidate.schedule().actions().get(states.lastIndexOf(placed.get(placed.size() - 1)));
    return !State.of(last).onlySteers()
        && (placed.size() == 1
            || (placed.size() == 2 && (!isBeforeALook(last) || mayResolveAfterACheck(candidate))));
  }

  /** Code that resolves a name just before its use, as SQLite does, must find the link by then. */
  private static boolean mayResolveAfterACheck(Candidate candidate) {
    Call look = candidate.call();
    return look.request().looksForLink()
        && look.key().occurrence() > 1
        && look.subject().name().equals(candidate.move().entry());
  }

  private static boolean isBeforeALook(Schedule.Action move) {
    return move.before() != null && Request.onlyLooks(move.before().operation());
  }

  private boolean failsOnItsWay(EntryName entry) {
    return of(entry).filter(Known::failing).isPresent()
        || (entry.isInside() && failsOnItsWay(entry.parent()));
  }
}
