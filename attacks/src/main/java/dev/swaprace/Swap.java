package dev.swaprace;

import dev.swaprace.internal.driver.Script;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Script a move by hand. A trigger names an operation and an entry relative to the root, and
 * matches every spelling of it: absolute, descriptor-relative or {@code /proc/self/fd}. A trigger
 * that never fires makes the scenario inconclusive. With no trigger, the move is tried before every
 * call.
 */
public final class Swap {
  private final List<Schedule.Action> actions;
  private final boolean triggered;

  private Swap(List<Schedule.Action> actions, boolean triggered) {
    this.actions = actions;
    this.triggered = triggered;
  }

  /** Swap the root for a link to a mirror. */
  public static Swap swapRoot() {
    return swap(EntryName.ROOT.text());
  }

  /**
   * Swap an entry for a link to a mirror, or to an empty or dangling decoy if it does not exist.
   */
  public static Swap swap(String entry) {
    return move(Moves.SYMLINK, "", entry);
  }

  /**
   * Make any move by its name and variant, as in {@code move("fifo", "", "a.txt")}. The root's
   * parent is "..".
   */
  public static Swap move(String move, String variant, String entry) {
    return new Swap(
        List.of(
            new Schedule.Action(
                Words.normal(move), Words.normal(variant), EntryName.parse(entry), null)),
        false);
  }

  /** Make the first such call fail with an errno, such as {@code "EXDEV"}. */
  public static Swap fail(Operation operation, String entry, String errno) {
    return move(Moves.FAIL, Words.of(Errno.named(errno)), EntryName.ROOT.text())
        .before(operation, entry);
  }

  /** Choose what the link leads to. */
  public Swap to(Decoy decoy) {
    return replaceLast(Words.of(decoy), last().before(), triggered);
  }

  /** Move just before the first such call. The entry may be a glob, for a random name. */
  public Swap before(Operation operation, String entry) {
    return replaceLast(last().variant(), new CallKey(operation, EntryName.parse(entry), 0), true);
  }

  /** Move just before the n-th such call, counted from 1. */
  public Swap before(Operation operation, String entry, int occurrence) {
    if (occurrence < 1) {
      throw new UsageException("A call's occurrence cannot be " + occurrence + ". Count from 1.");
    }
    return replaceLast(
        last().variant(), new CallKey(operation, EntryName.parse(entry), occurrence), true);
  }

  /** Move before the target starts. */
  public Swap beforeStart() {
    return replaceLast(last().variant(), null, true);
  }

  /** Put the real entry back before the next such call. */
  public Swap restoreBefore(Operation operation, String entry) {
    return then(move(Moves.RESTORE, "", last().entry().text()).before(operation, entry));
  }

  /** Make another move after this one, in the same run. */
  public Swap then(Swap next) {
    if (!triggered || !next.triggered) {
      throw new UsageException(
          "Each of several moves needs a trigger. Say before which call it comes, or that it comes"
              + " before the start.");
    }
    return new Swap(Stream.concat(actions.stream(), next.actions.stream()).toList(), true);
  }

  private Schedule.Action last() {
    return actions.get(actions.size() - 1);
  }

  private Swap replaceLast(String variant, @Nullable CallKey trigger, boolean nowTriggered) {
    List<Schedule.Action> changed = new ArrayList<>(actions);
    changed.set(
        changed.size() - 1, new Schedule.Action(last().move(), variant, last().entry(), trigger));
    return new Swap(changed, nowTriggered);
  }

  void handTo(Script script) {
    script.follow(actions, !triggered);
  }
}
