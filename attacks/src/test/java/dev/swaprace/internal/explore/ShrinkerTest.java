package dev.swaprace.internal.explore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.spi.Move;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Shrink against a rule in the place of a target. */
class ShrinkerTest {
  private static final Schedule.Addition JUNK = new Schedule.Addition("junk", Kind.FILE, "");

  private final Map<String, Move> moves = Moves.all();
  private Schedule last;

  private static Schedule.Action move(String move, String variant, String entry, int occurrence) {
    return new Schedule.Action(
        move,
        variant,
        new EntryName(entry),
        new CallKey(Operation.OPEN, new EntryName(entry), occurrence));
  }

  private Shrinker.End shrink(Schedule found, Predicate<Schedule> harmful, boolean outOfTime) {
    last = found;
    Shrinker.Trial trial =
        schedule -> {
          if (!harmful.test(schedule)) {
            return null;
          }
          last = schedule;
          return schedule;
        };
    return new Shrinker(trial, action -> moves.get(action.move()), () -> outOfTime).shrink(found);
  }

  @Test
  void whatTheHarmDoesNotNeedIsDropped() {
    Schedule.Action needed = move("symlink", "mirror", "b", 1);
    Schedule found =
        new Schedule(
            List.of(move("fifo", "", "a", 1), needed, move("remove", "", "c", 1)), List.of(JUNK));
    assertThat(shrink(found, schedule -> schedule.actions().contains(needed), false))
        .isEqualTo(Shrinker.End.SMALLEST);
    assertThat(last).isEqualTo(Schedule.of(List.of(needed)));
  }

  @Test
  void aSwapGoesTogetherWithItsRestore() {
    Schedule.Action needed = move("fifo", "", "b", 1);
    Schedule found =
        Schedule.of(
            List.of(move("symlink", "mirror", "a", 1), move("restore", "", "a", 2), needed));
    shrink(
        found,
        schedule -> schedule.actions().contains(needed) && schedule.actions().size() % 2 == 1,
        false);
    assertThat(last.actions()).containsExactly(needed);
  }

  @Test
  void anAdditionThatOnlyShapedADecoyGivesWayToASimplerVariant() {
    Schedule found = new Schedule(List.of(move("symlink", "mirror", "a", 1)), List.of(JUNK));
    shrink(
        found, schedule -> schedule.equals(found) || schedule.label().contains(":dangling"), false);
    assertThat(last).isEqualTo(Schedule.of(List.of(move("symlink", "dangling", "a", 1))));
  }

  @Test
  void aDeepNameIsShortenedInTheMovesToo() {
    Schedule found =
        new Schedule(
            List.of(move("fifo", "", "x/y/f", 1)),
            List.of(new Schedule.Addition("x/y/f", Kind.FILE, "")));
    shrink(
        found,
        schedule ->
            schedule.size() == 2
                && schedule
                    .actions()
                    .get(0)
                    .entry()
                    .text()
                    .equals(schedule.additions().get(0).name()),
        false);
    assertThat(last.label()).isEqualTo("fifo f before open f");
  }

  @Test
  void itSaysWhyItStoppedEarly() {
    Schedule found = new Schedule(List.of(move("fifo", "", "a", 1)), List.of(JUNK));
    assertThat(shrink(found, schedule -> true, false)).isEqualTo(Shrinker.End.NEEDS_NO_MOVE);
    assertThat(shrink(found, found::equals, true)).isEqualTo(Shrinker.End.OUT_OF_TIME);
  }
}
