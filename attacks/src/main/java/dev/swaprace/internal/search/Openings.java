package dev.swaprace.internal.search;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.call.CallKey;
import dev.swaprace.internal.call.Flag;
import dev.swaprace.internal.call.Step;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.Territory;
import dev.swaprace.internal.text.Paths;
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

  private final Territory territory;
  private final RunResult clean;
  private final Set<String> emptyAndRead;

  Openings(Territory territory, RunResult clean) {
    this.territory = territory;
    this.clean = clean;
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
    if (move.changesEntry() && (!step.inReach() || step.unguessable())) {
      return List.of();
    }
    return actions(move, step.entry(), call, step.role(), step.kind());
  }

  /** List the forms of a move before the start, on an entry that a later call sees in this role. */
  public List<Schedule.Action> atStart(String entry, Role role, Move move) {
    Kind kind =
        entry.equals("..") ? Kind.DIRECTORY : clean.fixture().getOrDefault(entry, Kind.MISSING);
    boolean plantable =
        !Names.varies(entry) && role != Role.CLIMBED && territory.includes(entry, kind, false);
    for (String parent = Paths.parent(entry);
        plantable && !parent.equals(".");
        parent = Paths.parent(parent)) {
      Kind above = clean.fixture().getOrDefault(parent, Kind.MISSING);
      plantable = above == Kind.DIRECTORY || (above == Kind.MISSING && !territory.trusts(parent));
    }
    return plantable ? actions(move, entry, null, role, kind) : List.of();
  }

  private static boolean holdsAny(String entry, Set<String> names) {
    return names.stream().anyMatch(name -> entry.equals("..") || Paths.within(name, entry));
  }

  private List<Schedule.Action> actions(
      Move move, String entry, @Nullable CallKey call, Role role, Kind kind) {
    return move
        .variants(
            new Seen(
                Optional.ofNullable(call).map(CallKey::operation),
                role,
                kind,
                territory.reach(),
                holdsAny(entry, clean.script().supplied()),
                holdsAny(entry, emptyAndRead)))
        .stream()
        .map(variant -> new Schedule.Action(move.name(), variant, entry, call))
        .toList();
  }
}
