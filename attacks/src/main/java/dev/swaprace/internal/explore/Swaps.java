package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.Openings;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Move;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Give the answers that put something hostile in a call's way. */
final class Swaps {
  private Swaps() {}

  static Stream<Schedule> beforeTheCall(Situation at) {
    SearchContext context = at.context();
    RunSoFar run = at.run();
    EntryName entry = at.entry();
    if (run.index() < context.trust().countsFrom(entry, run.trace())) {
      return context.trust().refusedBefore(entry, run.trace(), run.index()).stream()
          .map(swap -> at.set(State.of(swap)));
    }
    return moves(at)
        .filter(move -> !move.name().equals(Moves.SYMLINK) || !isCoveredByOthers(at))
        .flatMap(move -> context.openings().firstBefore(at.call(), at.step(), move).stream())
        .map(move -> withNameFree(at, move))
        .map(run.schedule()::then);
  }

  /**
   * A call that finds its name taken, as when a directory is made just in case, would find it so in
   * a mirror too. A suite does not go on to other decoys once a later line has done harm.
   */
  private static Schedule.Action withNameFree(Situation at, Schedule.Action move) {
    Call call = at.call();
    EntryName name = call.subject().name();
    return at.context().tried().goesByLine()
            && State.of(move).equals(State.Link.to(Decoy.MIRROR))
            && call.operation() == Operation.MKDIR
            && call.subject().kind() == Kind.DIRECTORY
            && at.step().role() == Role.PARENT
            && at.entry().holds(name)
            && !Names.varies(name)
            && at.entry().isInside()
        ? new State.Link(
                Recipe.of(Decoy.MIRROR)
                    .fitted(Paths.below(name.text(), at.entry().text()), Recipe.Shape.MISSING))
            .inPlaceOf(move)
        : move;
  }

  /** Say whether a suite can do without a link before a look. */
  private static boolean isCoveredByOthers(Situation at) {
    Request request = at.call().request();
    Places places = at.context().places();
    boolean isLeaf = at.step().role() == Role.LEAF;
    if (!at.context().tried().goesByLine() || !request.checks()) {
      return false;
    }
    if (request.looksForLink()) {
      // With no use to guard, it can only choose a branch, and a link in its own place shows that.
      return !isLeaf && at.run().isClean() && places.usesThrough(at.entry(), 0).isEmpty();
    }
    // Any other look gets its answers from toggles, and sees the decoy that is planted for the use.
    // That leaves an entry which the target has made, and the age of one that it never uses.
    return !at.isShared()
        && (places.isUsed(at.call().subject().name())
            ? !at.run().isClean()
                || at.context().openings().kindAtStart(at.entry()) == at.step().kind()
            : isLeaf);
  }

  /** In code that only a move reaches, the moves that can do an error's harm stand for all. */
  private static Stream<Move> moves(Situation at) {
    List<State> made = at.run().schedule().actions().stream().map(State::of).toList();
    boolean all =
        made.isEmpty()
            || (made.size() == 1
                && (made.get(0) == State.Plain.EXDEV || made.get(0) instanceof State.Squat));
    return at.context().moves().stream()
        .filter(
            move ->
                all
                    ? move.changesEntry() || !made.stream().anyMatch(State.Squat.class::isInstance)
                    : move.name().equals(Moves.SYMLINK) || move.name().equals(Moves.SQUAT));
  }

  /**
   * A listing shows a planted link before any call looks it up, so planting is a schedule of its
   * own. It also comes before the target can have made a directory above the entry.
   */
  static Stream<Schedule> beforeTheStart(Situation at) {
    Openings openings = at.context().openings();
    Step step = at.step();
    boolean look = at.context().tried().goesByLine() && at.call().request().checks();
    if (!at.run().isClean() || look || at.context().trust().trusts(at.entry())) {
      return Stream.of();
    }
    return moves(at)
        .filter(
            move ->
                !openings.firstBefore(at.call(), step, move).isEmpty()
                    || (!step.inReach() && move.name().equals(Moves.SYMLINK)))
        .flatMap(move -> openings.atStart(at.entry(), step.role(), move).stream())
        .map(at.run().schedule()::then);
  }

  /** What is in a directory when the target takes it over stays there. */
  static Stream<Schedule> beforeTheDirectoryIsClosed(Situation at) {
    EntryName entry = at.entry();
    Step step = at.step();
    if (!entry.isInside()
        || step.inReach()
        || step.kind() != Kind.MISSING
        || Names.varies(entry)
        || at.run().result().territories().trusts(entry)
        || at.run().memory().squats(entry.parent()).isEmpty()) {
      return Stream.of();
    }
    return at.run().memory().held(entry).stream()
        .map(Memory.Sighting::call)
        .filter(open -> open.subject().name().equals(entry.parent()))
        .flatMap(
            open ->
                Stream.of(Moves.SYMLINK, Moves.SQUAT)
                    .map(name -> Moves.named(at.context().allMoves(), name))
                    .flatMap(
                        move ->
                            at
                                .context()
                                .openings()
                                .states(move, entry, open.key(), step.role(), Kind.MISSING)
                                .stream())
                    .flatMap(state -> at.setBefore(open, entry, state)));
  }

  /**
   * Change a file that has been read, before it is read again, run or put out of reach. The check
   * may also be the later read, so change it before the first too, for a restore to follow.
   */
  static Stream<Schedule> betweenTwoReads(Situation at) {
    RunSoFar run = at.run();
    Call call = at.call();
    Lookup file = call.lookups().get(0);
    if (!at.step().equals(file.last())
        || !run.schedule().actions().stream().map(State::of).allMatch(State::onlySteers)) {
      return Stream.of();
    }
    if (call.publishes() && file.kind() == Kind.DIRECTORY) {
      // One file stands for all that a site has read.
      Set<String> sites = new HashSet<>();
      return run.reads().values().stream()
          .filter(read -> read.fetches() && call.publishes(read.subject().reached(), -1))
          .filter(read -> sites.add(read.site().key()))
          .flatMap(read -> changes(at, read.subject().last(), call));
    }
    Call first = run.reads().get(file.inode());
    // A copier compares what it opened with an earlier stat, so the change must come before that.
    return first == null || !(call.fetches() || call.publishes()) || onlyRepeats(at, first)
        ? Stream.of()
        : Stream.of(call, call.fetches() ? first : null, run.statAfterRead(file.inode()))
            .filter(Objects::nonNull)
            .flatMap(before -> changes(at, before.lookups().get(0).last(), before));
  }

  static Stream<Schedule> beforeTheLastRead(Situation at) {
    Call first = at.run().reads().get(at.call().subject().inode());
    return first == null || first.site().isSameCallAs(at.call().site())
        ? Stream.of()
        : betweenTwoReads(at)
            .filter(schedule -> at.call().key().equals(schedule.actions().get(0).before()));
  }

  /**
   * Code that opens a file that it may have to create, again and again from the same line and
   * callers, keeps a store there. In a suite, none of those opens counts as the check of another.
   */
  private static boolean onlyRepeats(Situation at, Call first) {
    Site site = at.call().site();
    return at.context().tried().goesByLine()
        && at.call().request().creates()
        && site.hasLine()
        && site.stack().equals(first.site().stack());
  }

  private static Stream<Schedule> changes(Situation at, @Nullable Step file, Call before) {
    if (file == null || !file.inReach() || file.kind() != Kind.FILE) {
      return Stream.of();
    }
    return Stream.of(State.Change.values())
        .filter(
            change ->
                switch (change) {
                  case APPENDED -> true;
                  case LAST_BYTE, FIRST_BYTE -> !file.empty();
                  case MIDDLE_BYTE -> false;
                  case SUPPLIED -> at.context().openings().isSupplied(file.entry());
                })
        .flatMap(change -> at.setBefore(before, file.entry(), change));
  }
}
