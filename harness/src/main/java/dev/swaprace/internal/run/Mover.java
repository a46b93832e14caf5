package dev.swaprace.internal.run;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.call.CallKey;
import dev.swaprace.internal.call.Lookup;
import dev.swaprace.internal.call.Step;
import dev.swaprace.internal.linux.Fs;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.sandbox.Layout;
import dev.swaprace.internal.sandbox.Trees;
import dev.swaprace.internal.text.Glob;
import dev.swaprace.internal.text.Paths;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Move;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Hold the moves that a run has yet to make, and make each when its call comes. */
final class Mover {
  private final Plan plan;
  private final Layout layout;
  private final Attacker attacker;
  private final Supplier<List<String>> picture;
  private final List<Schedule.Action> waiting;
  final List<Fired> fired = new ArrayList<>();
  List<String> treeBefore = List.of();
  List<String> treeAfter = List.of();

  Mover(Plan plan, Layout layout, Attacker attacker, Supplier<List<String>> picture) {
    this.plan = plan;
    this.layout = layout;
    this.attacker = attacker;
    this.picture = picture;
    waiting = new ArrayList<>(plan.schedule().actions());
  }

  void plant() {
    for (Schedule.Action action : List.copyOf(waiting)) {
      if (action.before() == null) {
        waiting.remove(action);
        String path = Layout.in(layout.parent(), action.entry());
        // An attacker who comes first can make the directories that the target would have made.
        boolean ready = Trees.mkdirs(layout.base(), Paths.parent(path));
        if (ready
            && (plan.scripted()
                || plan.territory().includes(action.entry(), Fs.lstat(path).kind(), false))) {
          make(action, path, Role.LEAF, -1);
        }
      }
    }
  }

  /** Make the first move that is due before a call, and say whether there was one. */
  boolean moveBefore(Operation operation, List<Lookup> lookups, int index) {
    for (int i = 0; i < waiting.size(); i++) {
      Schedule.Action action = waiting.get(i);
      CallKey trigger = requireNonNull(action.before());
      boolean inTurn =
          trigger.occurrence() > 0
              || (i == 0
                  && (!action.move().equals("restore")
                      || fired.isEmpty()
                      || fired.get(fired.size() - 1).call() < index));
      if (trigger.operation() == operation && inTurn && matches(trigger, lookups)) {
        waiting.remove(i);
        Step step =
            lookups.stream()
                .flatMap(lookup -> lookup.steps().stream())
                .filter(each -> each.entry().equals(action.entry()))
                .findFirst()
                .orElse(null);
        Move move = plan.moves().get(action.move());
        if (step != null
            && (plan.scripted()
                || (move != null && !move.changesEntry())
                || (step.inReach() && !step.unguessable()))) {
          make(action, step.path(), step.role(), index);
        } else if (plan.scripted()) {
          make(action, Layout.in(layout.parent(), action.entry()), Role.LEAF, index);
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
          : named || new Glob(trigger.name()).matches(lookup.name())) {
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
          && attacker.isPlain(path)
          && move.apply(action.variant(), attacker.entry(action.entry(), path, role))) {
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
