package dev.swaprace.internal.model.report;

import dev.swaprace.internal.model.call.EntryName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Record what the target was given and what it did with no attack. A finding that is gone counts as
 * fixed only if this has stayed the same.
 *
 * @param fixture each entry's state, as in "file 9f3a2c1d"; several if it differed between rounds.
 *     Names that start with {@code /<given>} stand for the target's other inputs
 * @param refused whether it ended with an exit code that only {@code --expect-exit any} lets pass
 * @param trustsPathOf the directories that it works in even if a link stands in their place
 * @param guards those of them that it first checks for some content
 * @param assertions the commands that the scenario runs after the race
 * @param rounds how many searches it stands for, as those of a loop
 */
public record CleanRun(
    Map<String, List<String>> fixture,
    Work work,
    boolean refused,
    List<EntryName> trustsPathOf,
    List<EntryName> guards,
    List<String> assertions,
    int rounds) {
  /** Holds the input, the seed of HOME and the decoys that a scenario supplies. */
  public static final EntryName GIVEN = EntryName.topOf("given");

  public static final String STDIN = GIVEN.resolve("stdin").text();

  /** Add another round. */
  public CleanRun and(CleanRun other) {
    Map<String, List<String>> all = new TreeMap<>(fixture);
    other.fixture.forEach((name, states) -> all.merge(name, states, CleanRun::both));
    return new CleanRun(
        all,
        work.and(other.work),
        refused || other.refused,
        both(trustsPathOf, other.trustsPathOf),
        both(guards, other.guards),
        both(assertions, other.assertions),
        rounds + other.rounds);
  }

  private static <T extends Comparable<T>> List<T> both(List<T> these, List<T> those) {
    return Stream.concat(these.stream(), those.stream()).distinct().sorted().toList();
  }
}
