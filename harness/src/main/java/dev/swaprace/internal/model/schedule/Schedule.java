package dev.swaprace.internal.model.schedule;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hold the moves of one run, and what the fuzzer added to the fixture for it. */
public record Schedule(List<Action> actions, List<Addition> additions) {
  public static final Schedule CLEAN = new Schedule(List.of(), List.of());

  /** Tie one move on one entry to a call, or with no call to the time before the start. */
  public record Action(String move, String variant, EntryName entry, @Nullable CallKey before) {
    /** Make the same move before another call, or before the start. */
    public Action before(@Nullable CallKey call) {
      return new Action(move, variant, entry, call);
    }

    public String label() {
      return move
          + (variant.isEmpty() ? "" : ":" + variant)
          + " "
          + entry.label()
          + " before "
          + (before == null ? "the start" : before.label());
    }
  }

  /**
   * Add one entry to the fixture, with its missing parents. A link's destination is relative to the
   * root.
   *
   * @param mode the permissions that it gets, even if the fixture has it already
   */
  public record Addition(String name, Kind kind, String destination, @Nullable Integer mode) {
    public Addition(String name, Kind kind, String destination) {
      this(name, kind, destination, null);
    }
  }

  public static Schedule of(List<Action> actions) {
    return new Schedule(actions, List.of());
  }

  /** Refuse a stored schedule whose names would lead out of the sandbox. */
  public void requireInside() {
    for (Action action : actions) {
      action.entry().requireInside();
    }
    for (Addition addition : additions) {
      Paths.inside(addition.name());
      Paths.inside(addition.destination());
    }
  }

  /** Count the moves and the additions. */
  public int size() {
    return actions.size() + additions.size();
  }

  public Schedule then(Action action) {
    List<Action> longer = new ArrayList<>(actions);
    longer.add(action);
    return new Schedule(longer, additions);
  }

  public String label() {
    return actions.stream().map(Action::label).collect(joining(", then "));
  }
}
