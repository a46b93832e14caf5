package dev.swaprace.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Apply drawn edits to a run's schedule, choosing among the calls that the run really made. */
final class Mutator {

  private static final int MAX_ADDITIONS = 24;
  private static final int MAX_NAMES = 20_000;
  private static final List<Integer> DIRECTORY_MODES = List.of(0555, 0500, 0300, 0600, 0700, 0777);
  private static final List<Integer> FILE_MODES = List.of(0444, 0400, 0200, 0600, 0666, 0755);

  private final SearchContext context;
  private final List<Move> weighted = new ArrayList<>();
  private final Set<String> seenOnce = new HashSet<>();
  private final Set<String> recurring = new HashSet<>();

  Mutator(SearchContext context) {
    this.context = context;
    context.moves().forEach(move -> weighted.addAll(Collections.nCopies(move.weight(), move)));
  }

  /**
   * A name that the clean run lacks looks random, until two runs show it: fallback code has fixed
   * names too.
   */
  void learn(RunResult run) {
    if (seenOnce.size() > MAX_NAMES) {
      seenOnce.clear();
    }
    run.names()
        .forEach(
            (name, label) -> {
              if (Names.isRandom(label) && !seenOnce.add(name)) {
                recurring.add(name);
              }
            });
  }

  Schedule mutate(RunResult parent, List<Draws.Edit> edits) {
    List<Fired> moves = new ArrayList<>(parent.fired());
    List<Schedule.Addition> additions = new ArrayList<>(parent.schedule().additions());
    for (Draws.Edit edit : edits) {
      switch (edit.type()) {
        case MOVE -> addMove(parent, edit, moves);
        case GROW -> grow(parent, edit, additions);
        case CHMOD -> chmod(edit, additions);
        case DROP -> {
          List<?> list = edit.pick(0, 2) == 0 && !additions.isEmpty() ? additions : moves;
          if (!list.isEmpty()) {
            list.remove(edit.pick(1, list.size()));
          }
        }
      }
    }
    moves.sort(Comparator.comparingInt(Fired::call));
    return new Schedule(moves.stream().map(Fired::action).toList(), additions);
  }

  private void addMove(RunResult parent, Draws.Edit edit, List<Fired> moves) {
    // A move after the others leaves the calls that they are tied to as they are.
    int from =
        edit.pick(0, 4) == 0
            ? 0
            : Math.max(0, moves.stream().mapToInt(Fired::call).max().orElse(0));
    for (int shift = 0; shift < weighted.size(); shift++) {
      Move move = weighted.get((edit.pick(1, weighted.size()) + shift * 7) % weighted.size());
      Map<String, List<Fired>> bySite = candidates(parent, move, from, moves);
      if (!bySite.isEmpty()) {
        moves.add(edit.pick(3, edit.pick(2, List.copyOf(bySite.values()))));
        return;
      }
    }
  }

  /** List where a move fits, by site, so that a loop does not crowd out the rest. */
  private Map<String, List<Fired>> candidates(
      RunResult parent, Move move, int from, List<Fired> moves) {
    Map<String, List<Fired>> bySite = new LinkedHashMap<>();
    Map<EntryName, Integer> countsFrom = new HashMap<>();
    for (int index = from; index < parent.trace().size(); index++) {
      Call call = parent.trace().get(index);
      for (Step seen : call.steps()) {
        if (index
            < countsFrom.computeIfAbsent(
                seen.entry(), entry -> context.trust().countsFrom(entry, parent.trace()))) {
          continue;
        }
        Step step = spelledOut(seen);
        CallKey key =
            call.key().name().equals(seen.entry())
                ? new CallKey(call.operation(), step.entry(), call.key().occurrence())
                : call.key();
        if (!step.entry().equals(seen.entry()) && !key.name().equals(step.entry())) {
          step = seen;
        }
        List<Schedule.Action> actions =
            !move.restores()
                ? context.openings().before(key, step, move)
                : isDisplaced(step.entry(), index, moves)
                    ? List.of(new Schedule.Action(move.name(), "", step.entry(), key))
                    : List.of();
        for (Schedule.Action action : actions) {
          bySite
              .computeIfAbsent(call.site().key(), site -> new ArrayList<>())
              .add(Fired.planned(action, index));
        }
      }
    }
    return bySite;
  }

  private Step spelledOut(Step step) {
    String real = Paths.leaf(step.path());
    return Names.isRandom(step.entry().leaf()) && recurring.contains(real)
        ? new Step(
            step.entry().parent().resolve(real),
            step.path(),
            step.role(),
            step.kind(),
            step.mode(),
            step.empty(),
            step.inReach(),
            false,
            step.maker())
        : step;
  }

  private boolean isDisplaced(EntryName entry, int index, List<Fired> moves) {
    int depth = 0;
    for (Fired fired : moves) {
      if (fired.call() < index
          && fired.action().entry().equals(entry)
          && context.moveOf(fired.action()).changesEntry()) {
        depth += context.moveOf(fired.action()).restores() ? -1 : 1;
      }
    }
    return depth > 0;
  }

  /** Code for a mode that gets in its way is rarely reached, and often works by path. */
  private void chmod(Draws.Edit edit, List<Schedule.Addition> additions) {
    Map<String, Kind> tree = tree(additions);
    tree.entrySet().removeIf(entry -> entry.getKey().equals(".") || entry.getValue() == Kind.LINK);
    if (!tree.isEmpty() && additions.size() < MAX_ADDITIONS) {
      String name = edit.pick(0, List.copyOf(tree.keySet()));
      Kind kind = requireNonNull(tree.get(name));
      additions.removeIf(addition -> addition.name().equals(name));
      additions.add(
          new Schedule.Addition(
              name, kind, "", edit.pick(1, kind == Kind.DIRECTORY ? DIRECTORY_MODES : FILE_MODES)));
    }
  }

  /** Give what the root holds with these additions. */
  private Map<String, Kind> tree(List<Schedule.Addition> additions) {
    Map<String, Kind> tree = new TreeMap<>();
    context
        .baseline()
        .clean()
        .fixture()
        .forEach(
            (name, kind) -> {
              if (name.top().isRoot()) {
                tree.put(name.text(), kind);
              }
            });
    for (Schedule.Addition addition : additions) {
      tree.putIfAbsent(addition.name(), addition.kind());
      for (EntryName above = new EntryName(addition.name()).parent();
          above.isInside();
          above = above.parent()) {
        tree.putIfAbsent(above.text(), Kind.DIRECTORY);
      }
    }
    return tree;
  }

  private void grow(RunResult parent, Draws.Edit edit, List<Schedule.Addition> additions) {
    Map<String, Kind> tree = tree(additions);
    List<String> directories =
        tree.keySet().stream().filter(name -> tree.get(name) == Kind.DIRECTORY).toList();
    List<String> looked =
        parent.trace().stream()
            .flatMap(call -> call.steps().stream())
            .map(step -> spelledOut(step).entry())
            .filter(entry -> !Names.varies(entry) && entry.isInside() && entry.top().isRoot())
            .map(EntryName::text)
            .distinct()
            .toList();
    List<String> missing = looked.stream().filter(entry -> !tree.containsKey(entry)).toList();
    String directory = edit.pick(1, directories);
    String name =
        switch (edit.pick(0, 6)) {
          case 0, 1 ->
              missing.isEmpty() ? Paths.join(directory, edit.name()) : edit.pick(2, missing);
          case 2 ->
              Paths.join(
                  directory, looked.isEmpty() ? edit.name() : Paths.leaf(edit.pick(2, looked)));
          case 3 -> Paths.join(directory, "d/".repeat(1 + edit.pick(2, 6)) + edit.name());
          default -> Paths.join(directory, edit.name());
        };
    // A link to a directory above itself would send a target that follows links round for ever,
    // with no attack.
    List<String> destinations =
        tree.keySet().stream()
            .filter(other -> tree.get(other) != Kind.LINK && !Paths.within(name, other))
            .toList();
    Kind kind =
        edit.pick(
            3,
            List.of(
                Kind.FILE,
                Kind.FILE,
                Kind.DIRECTORY,
                Kind.DIRECTORY,
                destinations.isEmpty() ? Kind.FILE : Kind.LINK));
    if (additions.size() < MAX_ADDITIONS && !tree.containsKey(name) && name.length() < 1024) {
      additions.add(
          new Schedule.Addition(name, kind, kind == Kind.LINK ? edit.pick(4, destinations) : ""));
    }
  }
}
