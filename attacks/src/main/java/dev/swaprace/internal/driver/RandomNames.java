package dev.swaprace.internal.driver;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Decide whether a name that differs from run to run is random, by looking at it in several runs.
 */
final class RandomNames {
  private static final int SAMPLES = 10;

  /**
   * About four million possibilities, which nobody squats unnoticed. {@code mktemp} has 35 bits,
   * and bash's RANDOM 15.
   */
  private static final int ENOUGH_BITS = 22;

  /** What a clock in nanoseconds shows of itself over the samples. */
  private static final int CLOCK_BITS = 40;

  private final Runner runner;
  private final Map<String, Boolean> decided = new HashMap<>();

  RandomNames(Runner runner) {
    this.runner = runner;
  }

  /**
   * Say whether the name that a move had to guess is shown to be random, in a part that no earlier
   * entry gives away.
   *
   * @throws Halted if there is no time to look
   */
  boolean holdFor(Fired move, RunResult run) {
    List<Schedule.Action> actions =
        run.fired().subList(0, run.fired().indexOf(move) + 1).stream().map(Fired::action).toList();
    return decided.computeIfAbsent(
        run.trace().get(move.call()).site().key() + move.action().entry(),
        unused -> {
          List<ShownNames.Sample> samples = new ArrayList<>();
          for (int sample = 0; sample < SAMPLES; sample++) {
            RunResult repeat =
                runner.run(new Schedule(actions, run.schedule().additions()), Plan.Purpose.ATTACK);
            repeat.fired().stream()
                .filter(again -> again.action().equals(move.action()))
                .forEach(again -> samples.add(ShownNames.Sample.of(again, repeat)));
          }
          return areRandom(ShownNames.leftToGuess(samples));
        });
  }

  /**
   * Judge the values of one name, in the order of their runs: as a whole, or by any of their parts.
   */
  static boolean areRandom(List<String> names) {
    if (names.size() < SAMPLES / 2 || Set.copyOf(names).size() < names.size()) {
      return false;
    }
    List<List<String>> parts = names.stream().map(name -> List.of(name.split("\\W+", -1))).toList();
    int count =
        parts.stream().mapToInt(List::size).distinct().count() == 1 ? parts.get(0).size() : 0;
    return bits(names) >= ENOUGH_BITS
        || IntStream.range(0, count)
            .anyMatch(at -> bits(parts.stream().map(each -> each.get(at)).toList()) >= ENOUGH_BITS);
  }

  /** Estimate the entropy from the places where the characters keep changing. */
  private static double bits(List<String> whole) {
    // A suffix that they share is cut off, or values of other lengths would shift it into those
    // places.
    List<String> values = withoutSuffix(whole);
    int length = values.stream().mapToInt(String::length).min().orElse(0);
    int places = 0;
    StringBuilder seen = new StringBuilder();
    for (int at = 0; at < length; at++) {
      int place = at;
      Set<Character> column = values.stream().map(value -> value.charAt(place)).collect(toSet());
      if (column.size() >= 3) {
        places++;
        column.forEach(seen::append);
      }
    }
    String all = seen.toString();
    int alphabet =
        all.matches("\\d*")
            ? 10
            : all.matches("\\p{XDigit}*") ? 16 : all.matches("[^a-z]*|[^A-Z]*") ? 36 : 62;
    Comparator<String> counting =
        Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());
    boolean rising = values.stream().sorted(counting).toList().equals(values);
    return places * Math.log(alphabet) / Math.log(2) - (rising ? CLOCK_BITS : 0);
  }

  private static List<String> withoutSuffix(List<String> values) {
    boolean alike =
        values.stream().noneMatch(String::isEmpty)
            && values.stream().map(value -> value.charAt(value.length() - 1)).distinct().count()
                == 1;
    return alike
        ? withoutSuffix(
            values.stream().map(value -> value.substring(0, value.length() - 1)).toList())
        : values;
  }
}
