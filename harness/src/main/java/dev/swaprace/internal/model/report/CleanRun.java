package dev.swaprace.internal.model.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.swaprace.internal.model.call.EntryName;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Record what the target was given and what it did with no attack. A finding that is gone counts as
 * fixed only if this has stayed the same.
 *
 * @param fixture sorted by name
 * @param refused whether it ended with an exit code that only {@code --expect-exit any} lets pass
 * @param trustsPathOf the directories that it works in even if a link stands in their place
 * @param guards those of them that it first checks for some content
 * @param assertions the commands that the scenario runs after the race
 * @param script the moves that the scenario makes in the place of a search
 * @param rounds how many searches it stands for, as those of a loop
 */
public record CleanRun(
    List<Item> fixture,
    Work work,
    boolean refused,
    List<EntryName> trustsPathOf,
    List<EntryName> guards,
    List<String> assertions,
    List<String> script,
    int rounds) {
  /** Holds the input, the seed of HOME and the decoys that a scenario supplies. */
  public static final EntryName GIVEN = EntryName.topOf("given");

  public static final EntryName STDIN = GIVEN.resolve("stdin");

  /**
   * Describe an entry of the fixture.
   *
   * @param state as in "file 9f3a2c1d", or the kind alone if the content differs from run to run
   */
  public record Item(EntryName name, String state) implements Comparable<Item> {
    @Override
    public int compareTo(Item other) {
      return Comparator.comparing(Item::name).thenComparing(Item::state).compare(this, other);
    }
  }

  /** Give each entry's states. There are several if it differed between rounds. */
  public Map<EntryName, List<String>> states() {
    return fixture.stream()
        .collect(groupingBy(Item::name, TreeMap::new, mapping(Item::state, toList())));
  }

  /** Word that a later run has a further entry among those that it {@link #trustsPathOf}. */
  public static String newTrust(EntryName entry) {
    return "trusts its root more: the target now works through a link at "
        + entry.inFull()
        + ", which it refused before, so swaps there no longer count. Restore that check, or give"
        + " both runs --strict-root";
  }

  /** Add another round. */
  public CleanRun and(CleanRun other) {
    return new CleanRun(
        both(fixture, other.fixture),
        work.and(other.work),
        refused || other.refused,
        both(trustsPathOf, other.trustsPathOf),
        both(guards, other.guards),
        both(assertions, other.assertions),
        both(script, other.script),
        rounds + other.rounds);
  }

  private static <T extends Comparable<T>> List<T> both(List<T> these, List<T> those) {
    return Stream.concat(these.stream(), those.stream()).distinct().sorted().toList();
  }
}
