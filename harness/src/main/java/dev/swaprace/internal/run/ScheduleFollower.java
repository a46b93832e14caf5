package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Move;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Hold the moves that a run has yet to make, and make each when its call comes. */
final class ScheduleFollower {
  private final Plan plan;
  private final Territories territories;
  private final EntryChanger changer;
  private final Supplier<List<String>> picture;
  private final List<Schedule.Action> waiting;
  private final List<Fired> fired = new ArrayList<>();
  private List<String> treeBefore = List.of();
  private List<String> treeAfter = List.of();
  private int failure;

  ScheduleFollower(
      Plan plan, Territories territories, EntryChanger changer, Supplier<List<String>> picture) {
    this.plan = plan;
    this.territories = territories;
    this.changer = changer;
    this.picture = picture;
    waiting = new ArrayList<>(plan.schedule().actions());
  }

  List<Fired> fired() {
    return Collections.unmodifiableList(fired);
  }

  /** Draw the sandbox as it was just before the first move, if the plan is for evidence. */
  List<String> treeBefore() {
    return treeBefore;
  }

  List<String> treeAfter() {
    return treeAfter;
  }

  /** Make the moves that come before the target can have seen a territory. */
  void plant(Territory territory) {
    for (Schedule.Action action : List.copyOf(waiting)) {
      if (action.before() == null && action.entry().top().equals(territory.top())) {
        waiting.remove(action);
        String path = territories.place(action.entry());
        // An attacker who comes first can make the directories that the target would have made.
        boolean ready = Trees.mkdirs(territories.layout().base(), Paths.parent(path));
        if (ready
            && (plan.scripted()
                || territories.includes(action.entry(), Fs.lstat(path).kind(), false))) {
          make(action, path, Role.LEAF, -1);
        }
      }
    }
  }

  /**
   * Make the moves that are due before a call, and return the errno that it must fail with, or 0.
   *
   * @param lookAgain brings the lookups up to date after each move
   */
  int moveBefore(Operation operation, List<Lookup> lookups, int index, Runnable lookAgain) {
    while (moveOnce(operation, lookups, index)) {
      lookAgain.run();
    }
    int errno = failure;
    failure = 0;
    return errno;
  }

  private boolean moveOnce(Operation operation, List<Lookup> lookups, int index) {
    for (int i = 0; i < waiting.size(); i++) {
      Schedule.Action action = waiting.get(i);
      CallKey trigger = action.before();
      if (trigger == null || trigger.operation() != operation) {
        continue;
      }
      Move move = plan.moves().get(action.move());
      boolean justMoved = !fired.isEmpty() && fired.get(fired.size() - 1).call() >= index;
      boolean inTurn =
          trigger.occurrence() > 0 || (i == 0 && !(justMoved && move != null && move.restores()));
      if (inTurn && matches(trigger, lookups)) {
        waiting.remove(i);
        Step step =
            lookups.stream()
                .flatMap(lookup -> lookup.steps().stream())
                .filter(each -> each.entry().equals(action.entry()))
                .findFirst()
                .orElse(null);
        if (step != null
            && (plan.scripted()
                || (move != null && !move.changesEntry())
                || (step.inReach() && !step.unguessable()))) {
          make(action, step.path(), step.role(), index);
        } else if (plan.scripted() && territories.find(action.entry()) != null) {
          make(action, territories.place(action.entry()), Role.LEAF, index);
        }
        return true;
      }
    }
    return false;
  }

  private static boolean matches(CallKey trigger, List<Lookup> lookups) {
    for (Lookup lookup : lookups) {
      boolean named = lookup.name().equals(trigger.name());
      if (trigger.occurrence() > 0
          ? named && lookup.occurrence() == trigger.occurrence()
          : named || lookup.name().matches(new Glob(trigger.name().text()))) {
        return true;
      }
    }
    return false;
  }

  private void make(Schedule.Action action, String path, Role role, int index) {
    boolean pictured = plan.purpose() == Plan.Purpose.EVIDENCE && fired.isEmpty();
    if (pictured) {
      treeBefore = picture.get();
    }
    Move move = plan.moves().get(action.move());
    try {
      if (move != null
          && changer.isPlain(path)
          && move.apply(
              action.variant(),
              changer.entry(action.entry(), path, role, errno -> failure = errno))) {
        fired.add(new Fired(action, index));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("The move " + action.move() + " failed: " + e.getMessage(), e);
    }
    if (pictured) {
      treeAfter = picture.get();
    }
  }
}
