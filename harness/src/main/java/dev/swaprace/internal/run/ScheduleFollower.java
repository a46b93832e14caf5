package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Hold the moves that a run has yet to make, and make each when its call comes. */
final class ScheduleFollower {
  private final Plan plan;
  private final Territories territories;
  private final EntryChanger changer;
  private final Decoys decoys;
  private final Names names;

  private final List<Schedule.Action> waiting;
  private final List<Fired> fired = new ArrayList<>();
  private List<String> treeBefore = List.of();
  private List<String> treeAfter = List.of();
  private int failure;

  ScheduleFollower(
      Plan plan, Territories territories, EntryChanger changer, Decoys decoys, Names names) {
    this.plan = plan;
    this.territories = territories;
    this.changer = changer;
    this.decoys = decoys;
    this.names = names;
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

  /**
   * Make the moves that come before the target can have seen a territory. One on a name that the
   * test has yet to show waits for that, and only the directories above it are made now.
   */
  void plant(Territory territory) {
    for (Schedule.Action action : List.copyOf(waiting)) {
      if (action.before() == null && action.entry().top().equals(territory.top())) {
        EntryName entry = names.asMade(action.entry());
        if (names.awaits(entry)) {
          changer.prepare(
              Stream.iterate(entry, EntryName::parent)
                  .filter(above -> !names.awaits(above.parent()))
                  .findFirst()
                  .orElseThrow());
          continue;
        }
        waiting.remove(action);
        if (changer.prepare(entry)) {
          make(action, territories.place(entry), Role.LEAF, -1, false);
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
            && (plan.scripted() || (move != null && !move.changesEntry()) || step.inReach())) {
          make(
              action,
              step.path(),
              step.role(),
              index,
              step.unguessable() && move != null && move.changesEntry());
        } else if ((plan.scripted() || (step == null && holds(operation, lookups, action.entry())))
            && territories.find(action.entry()) != null) {
          make(action, territories.place(names.asMade(action.entry())), Role.LEAF, index, false);
        }
        return true;
      }
    }
    return false;
  }

  /** Say whether a call is about to move or open a directory that holds an entry. */
  private static boolean holds(Operation operation, List<Lookup> lookups, EntryName entry) {
    Step moved = lookups.get(0).last();
    // To open "." looks no name up.
    return (operation == Operation.RENAME || operation == Operation.OPEN)
        && (moved == null ? lookups.get(0).name() : moved.entry()).holds(entry);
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

  private void make(Schedule.Action action, String path, Role role, int index, boolean guessed) {
    boolean pictured = plan.purpose() == Plan.Purpose.EVIDENCE && fired.isEmpty();
    if (pictured) {
      treeBefore = TreeDrawing.of(territories, decoys, names);
    }
    Move move =
        action.move().equals(WatchedCopy.NAME)
            ? new WatchedCopy(changer, decoys, action.entry())
            : plan.moves().get(action.move());
    if (move != null) {
      HeldEntry entry =
          new HeldEntry(changer, decoys, names, plan.learned(), action.entry(), path, role);
      BooleanSupplier making =
          () -> {
            Stat was = Fs.lstat(path);
            if (!changer.isPlain(path) || !apply(move, action, entry)) {
              return false;
            }
            failure = entry.errno() == 0 ? failure : entry.errno();
            fired.add(
                new Fired(
                    action,
                    index,
                    role,
                    was.kind(),
                    was.inode(),
                    entry.decoy(),
                    guessed ? names.withoutStamps(Paths.leaf(path)) : ""));
            return true;
          };
      decoys.unwatched(() -> changer.unlocked(action.entry(), path, making));
    }
    if (pictured) {
      treeAfter = TreeDrawing.of(territories, decoys, names);
    }
  }

  private static boolean apply(Move move, Schedule.Action action, Entry entry) {
    try {
      return move.apply(action.variant(), entry);
    } catch (IOException e) {
      throw new UncheckedIOException("The move " + action.move() + " failed: " + e.getMessage(), e);
    }
  }
}
