package dev.swaprace.internal.moves;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ask moves what fits, and turn their answers into actions. */
public final class Openings {
  private record Seen(
      Optional<Operation> operation,
      Role role,
      Kind kind,
      Reach reach,
      boolean supplied,
      boolean emptyFileRead)
      implements Opening {}

  private final Territories territories;
  private final Set<EntryName> supplied;
  private final RunResult clean;
  private final Set<EntryName> emptyAndRead;

  /** Take the names that the scenario supplies content for. */
  public Openings(RunResult clean, Set<EntryName> supplied) {
    this.clean = clean;
    territories = clean.territories();
    this.supplied = supplied;
    emptyAndRead =
        clean.trace().stream()
            .filter(
                call ->
                    call.operation() == Operation.OPEN
                        && !call.request().destructive()
                        && !call.request().flags().contains(Flag.PATH))
            .flatMap(call -> call.steps().stream())
            .filter(step -> step.role() == Role.LEAF && step.kind() == Kind.FILE && step.empty())
            .map(Step::entry)
            .collect(toSet());
  }

  /** List the forms of a move on one entry just before one call. */
  public List<Schedule.Action> before(CallKey call, Step step, Move move) {
    if (move.changesEntry() && !step.inReach()) {
      return List.of();
    }
    if (move.name().equals(Moves.SQUAT)
        && step.maker() == Step.Maker.TARGET_IN_PRIVATE
        && step.role() != Role.CLIMBED) {
      return List.of(State.Squat.TAKE_OVER.on(step.entry(), call));
    }
    // The attacker's link can give way to a squat, or to another link.
    boolean free = step.isAttackersLink();
    return actions(move, step.entry(), call, step.role(), free ? Kind.MISSING : step.kind());
  }

  /** List those that the search starts with. The rest follow once a call could tell them apart. */
  public List<Schedule.Action> firstBefore(Call call, Step step, Move move) {
    // An exclusive open fails alike on whatever has taken its name.
    boolean exclusive =
        step.unguessable() && call.operation() == Operation.OPEN && call.request().needsFreeName(0);
    return exclusive && move.changesEntry() && !move.name().equals(Moves.SYMLINK)
        ? List.of()
        : first(before(call.key(), step, move));
  }

  /**
   * List the first forms of a move before the start, on an entry that a later call sees in this
   * role.
   */
  public List<Schedule.Action> atStart(EntryName entry, Role role, Move move) {
    Kind kind = kindAtStart(entry);
    boolean plantable =
        !Names.varies(entry) && role != Role.CLIMBED && territories.includes(entry, kind);
    for (EntryName parent = entry.isInside() ? entry.parent() : entry.top();
        plantable && parent.isInside();
        parent = parent.parent()) {
      Kind above = clean.fixture().getOrDefault(parent, Kind.MISSING);
      plantable = above == Kind.DIRECTORY || (above == Kind.MISSING && !territories.trusts(parent));
    }
    return plantable ? first(actions(move, entry, null, role, kind)) : List.of();
  }

  /** Say what an entry holds at the start. */
  public Kind kindAtStart(EntryName entry) {
    return entry.isAncestor() ? Kind.DIRECTORY : clean.fixture().getOrDefault(entry, Kind.MISSING);
  }

  private static List<Schedule.Action> first(List<Schedule.Action> actions) {
    return !actions.isEmpty() && actions.get(0).move().equals(Moves.SYMLINK)
        ? actions.subList(0, 1)
        : actions;
  }

  public boolean isSupplied(EntryName entry) {
    return supplied.contains(entry);
  }

  /** List every form of a move that fits an entry of one kind. */
  public List<State> states(
      Move move, EntryName entry, @Nullable CallKey call, Role role, Kind kind) {
    return actions(move, entry, call, role, kind).stream().map(State::of).toList();
  }

  private List<Schedule.Action> actions(
      Move move, EntryName entry, @Nullable CallKey call, Role role, Kind kind) {
    return move
        .variants(
            new Seen(
                Optional.ofNullable(call).map(CallKey::operation),
                role,
                kind,
                territories.of(entry).reach(),
                supplied.stream().anyMatch(entry::holds),
                emptyAndRead.stream().anyMatch(entry::holds)))
        .stream()
        .map(variant -> new Schedule.Action(move.name(), variant, entry, call))
        .toList();
  }
}
