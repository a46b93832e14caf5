package dev.swaprace.internal.explore;

import dev.swaprace.internal.driver.Halted;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cut a schedule and its fixture down until nothing can be dropped without losing the harm. */
final class Shrinker {
  /** Run a schedule. */
  interface Trial {
    /** Return the moves that fired, with the additions; or null if the harm did not come. */
    @Nullable Schedule run(Schedule schedule);
  }

  /** Say how the shrinking ended. */
  enum End {
    /** The last trial that did the harm is the smallest. */
    SMALLEST,
    OUT_OF_TIME,
    /** The generated fixture alone does the harm. */
    NEEDS_NO_MOVE
  }

  private final Trial trial;
  private final Function<Schedule.Action, Move> moveOf;
  private final BooleanSupplier outOfTime;

  Shrinker(Trial trial, Function<Schedule.Action, Move> moveOf, BooleanSupplier outOfTime) {
    this.trial = trial;
    this.moveOf = moveOf;
    this.outOfTime = outOfTime;
  }

  End shrink(Schedule found) {
    try {
      if (!found.additions().isEmpty()
          && trial.run(new Schedule(List.of(), found.additions())) != null) {
        return End.NEEDS_NO_MOVE;
      }
      for (Schedule best = found; best != null; ) {
        Iterator<Schedule> candidates = candidates(best).iterator();
        best = null;
        while (best == null && candidates.hasNext()) {
          if (outOfTime.getAsBoolean()) {
            return End.OUT_OF_TIME;
          }
          Schedule candidate = candidates.next();
          best = candidate.actions().isEmpty() ? null : trial.run(candidate);
        }
      }
      return End.SMALLEST;
    } catch (Halted halted) {
      return End.OUT_OF_TIME;
    }
  }

  private List<Schedule> candidates(Schedule schedule) {
    List<Schedule.Action> actions = schedule.actions();
    List<Schedule.Addition> additions = schedule.additions();
    List<Schedule> candidates = new ArrayList<>();
    for (int i = 0; i < additions.size(); i++) {
      candidates.add(new Schedule(actions, without(additions, i)));
    }
    for (int i = 0; i < actions.size(); i++) {
      candidates.add(new Schedule(without(actions, i), additions));
    }
    for (int i = 0; i < actions.size(); i++) {
      // A swap and its restore cancel out only together, and a dropped move may take a repeat of a
      // call with it.
      for (int j = i + 1; j < actions.size(); j++) {
        candidates.add(new Schedule(without(without(actions, j), i), additions));
        candidates.add(new Schedule(postponed(actions, i, j), additions));
      }
      candidates.add(
          new Schedule(without(actions, i).stream().map(Shrinker::earlier).toList(), additions));
      candidates.addAll(intoTheFixture(schedule, i));
    }
    for (int i = 0; i < additions.size(); i++) {
      String name = additions.get(i).name();
      for (String at = name; at.contains("/"); at = Paths.parent(at)) {
        // Take one directory out of the middle of the name, in the moves as well.
        candidates.add(renamed(schedule, Paths.parent(at), Paths.parent(Paths.parent(at))));
      }
      if (name.contains("/")) {
        List<Schedule.Addition> shorter = new ArrayList<>(additions);
        shorter.set(i, new Schedule.Addition(Paths.parent(name), Kind.DIRECTORY, ""));
        candidates.add(new Schedule(actions, shorter));
      }
    }
    // What was dropped may only have shaped a decoy, so each smaller schedule is also tried with
    // the other decoys.
    return Stream.concat(candidates.stream(), candidates.stream().flatMap(this::withSimpleVariants))
        .distinct()
        .toList();
  }

  private Stream<Schedule> withSimpleVariants(Schedule schedule) {
    List<Schedule> others = new ArrayList<>();
    for (int i = 0; i < schedule.actions().size(); i++) {
      Schedule.Action action = schedule.actions().get(i);
      for (String variant : moveOf.apply(action).simpleVariants()) {
        List<Schedule.Action> actions = new ArrayList<>(schedule.actions());
        actions.set(
            i, new Schedule.Action(action.move(), variant, action.entry(), action.before()));
        others.add(new Schedule(actions, schedule.additions()));
      }
    }
    return others.stream();
  }

  /** Have the fixture hold what an entry's first moves made of it, if that takes fewer parts. */
  private static List<Schedule> intoTheFixture(Schedule schedule, int last) {
    EntryName entry = schedule.actions().get(last).entry();
    List<Schedule.Action> actions = new ArrayList<>(schedule.actions());
    actions.subList(0, last + 1).removeIf(action -> action.entry().equals(entry));
    List<Schedule.Addition> others =
        schedule.additions().stream()
            .filter(addition -> !addition.name().equals(entry.text()))
            .toList();
    if (!entry.isInside()
        || !entry.top().isRoot()
        || Names.varies(entry)
        || actions.size() + others.size() + 1 >= schedule.size()) {
      return List.of();
    }
    return Stream.of(Kind.FILE, Kind.DIRECTORY)
        .map(
            kind ->
                new Schedule(
                    actions,
                    Stream.concat(
                            others.stream(),
                            Stream.of(new Schedule.Addition(entry.text(), kind, "")))
                        .toList()))
        .toList();
  }

  /** Make a move in the place of a later one. A restore may only have uncovered it. */
  private static List<Schedule.Action> postponed(List<Schedule.Action> actions, int from, int to) {
    Schedule.Action move = actions.get(from);
    List<Schedule.Action> changed = new ArrayList<>(actions);
    changed.set(to, move.before(actions.get(to).before()));
    return without(changed, from);
  }

  private static Schedule.Action earlier(Schedule.Action action) {
    CallKey call = action.before();
    return call == null || call.occurrence() < 2
        ? action
        : new Schedule.Action(
            action.move(),
            action.variant(),
            action.entry(),
            new CallKey(call.operation(), call.name(), call.occurrence() - 1));
  }

  private static Schedule renamed(Schedule schedule, String from, String to) {
    UnaryOperator<String> rename =
        name -> Paths.within(name, from) ? Paths.join(to, Paths.below(name, from)) : name;
    return new Schedule(
        schedule.actions().stream()
            .map(
                action -> {
                  CallKey call = action.before();
                  return new Schedule.Action(
                      action.move(),
                      action.variant(),
                      new EntryName(rename.apply(action.entry().text())),
                      call == null
                          ? null
                          : new CallKey(
                              call.operation(),
                              new EntryName(rename.apply(call.name().text())),
                              call.occurrence()));
                })
            .toList(),
        schedule.additions().stream()
            .map(
                addition ->
                    new Schedule.Addition(
                        rename.apply(addition.name()),
                        addition.kind(),
                        rename.apply(addition.destination()),
                        addition.mode()))
            .toList());
  }

  private static <T> List<T> without(List<T> list, int index) {
    List<T> shorter = new ArrayList<>(list);
    shorter.remove(index);
    return shorter;
  }
}
