package dev.swaprace.internal.fuzz;

import dev.swaprace.internal.call.CallKey;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.search.Campaign;
import dev.swaprace.internal.search.Halted;
import dev.swaprace.internal.search.Sighting;
import dev.swaprace.internal.text.Paths;
import dev.swaprace.internal.text.Words;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cut a schedule and its fixture down until nothing can be dropped without losing the harm. */
final class Shrinker {
  private final Campaign campaign;

  Shrinker(Campaign campaign) {
    this.campaign = campaign;
  }

  /** Return the smallest form of a harm, or null if the generated fixture alone causes it. */
  @Nullable Sighting shrink(Sighting found) {
    Schedule unattacked = new Schedule(List.of(), found.schedule().additions());
    if (!unattacked.additions().isEmpty() && attempt(unattacked, found) != null) {
      return null;
    }
    Sighting best = found;
    for (boolean smaller = true; smaller; ) {
      smaller = false;
      for (Schedule candidate : candidates(best.schedule())) {
        if (campaign.runner().outOfTime()) {
          campaign
              .remarks()
              .note(
                  "The budget ended while a finding was being shrunk, so its example may not be the"
                      + " smallest.");
          return best;
        }
        Sighting kept = candidate.actions().isEmpty() ? null : attempt(candidate, best);
        if (kept != null) {
          best = kept;
          smaller = true;
          break;
        }
      }
    }
    return best;
  }

  private @Nullable Sighting attempt(Schedule schedule, Sighting wanted) {
    try {
      return campaign.ledger().find(campaign.runner().run(schedule, Plan.Purpose.ATTACK), wanted);
    } catch (Halted outOfTime) {
      return null;
    }
  }

  private static List<Schedule> candidates(Schedule schedule) {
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
    return Stream.concat(
            candidates.stream(), candidates.stream().flatMap(Shrinker::withOtherDecoys))
        .distinct()
        .toList();
  }

  private static Stream<Schedule> withOtherDecoys(Schedule schedule) {
    return IntStream.range(0, schedule.actions().size())
        .filter(i -> schedule.actions().get(i).move().equals("symlink"))
        .boxed()
        .flatMap(
            i ->
                Stream.of(Decoy.FILE, Decoy.DANGLING, Decoy.EMPTY)
                    .map(
                        decoy -> {
                          List<Schedule.Action> actions = new ArrayList<>(schedule.actions());
                          actions.set(
                              i,
                              new Schedule.Action(
                                  "symlink",
                                  Words.of(decoy),
                                  actions.get(i).entry(),
                                  actions.get(i).before()));
                          return new Schedule(actions, schedule.additions());
                        }));
  }

  /** Have the fixture hold what an entry's first moves made of it, if that takes fewer parts. */
  private static List<Schedule> intoTheFixture(Schedule schedule, int last) {
    String entry = schedule.actions().get(last).entry();
    List<Schedule.Action> actions = new ArrayList<>(schedule.actions());
    actions.subList(0, last + 1).removeIf(action -> action.entry().equals(entry));
    List<Schedule.Addition> others =
        schedule.additions().stream().filter(addition -> !addition.name().equals(entry)).toList();
    if (entry.equals(".")
        || entry.equals("..")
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
                            others.stream(), Stream.of(new Schedule.Addition(entry, kind, "")))
                        .toList()))
        .toList();
  }

  /** Make a move in the place of a later one. A restore may only have uncovered it. */
  private static List<Schedule.Action> postponed(List<Schedule.Action> actions, int from, int to) {
    Schedule.Action move = actions.get(from);
    List<Schedule.Action> changed = new ArrayList<>(actions);
    changed.set(
        to,
        new Schedule.Action(move.move(), move.variant(), move.entry(), actions.get(to).before()));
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
                      rename.apply(action.entry()),
                      call == null
                          ? null
                          : new CallKey(
                              call.operation(), rename.apply(call.name()), call.occurrence()));
                })
            .toList(),
        schedule.additions().stream()
            .map(
                addition ->
                    new Schedule.Addition(
                        rename.apply(addition.name()),
                        addition.kind(),
                        rename.apply(addition.destination())))
            .toList());
  }

  private static <T> List<T> without(List<T> list, int index) {
    List<T> shorter = new ArrayList<>(list);
    shorter.remove(index);
    return shorter;
  }
}
