package dev.swaprace.internal.model.report;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.system.json.Implied;
import dev.swaprace.model.Reach;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * State what a verdict covers.
 *
 * @param planned how many schedules this shard meant to run
 * @param shard which of the {@code shards} this is, from 1
 * @param sample what the fuzzer drew, in that mode
 * @param map one row for each call of the clean run, in order, up to {@link #MAX_ROWS}
 * @param represented how many schedules were left out because alike ones stood for them
 * @param suite what was raced of existing tests, where those were the target
 * @param clean what the target was given and did with no attack, where it got that far
 */
public record Coverage(
    Mode mode,
    Reach reach,
    int depth,
    List<String> moves,
    List<String> trusted,
    FailOn failOn,
    int planned,
    int shard,
    int shards,
    @Nullable Sample sample,
    List<Row> map,
    @Implied int represented,
    @Nullable Suite suite,
    @Nullable CleanRun clean) {
  public static final int MAX_ROWS = 300;

  /** Stands for the shard's number in a merge that lacks some. */
  public static final int SOME_SHARDS = 0;

  public Coverage(
      Mode mode,
      Reach reach,
      int depth,
      List<String> moves,
      List<String> trusted,
      FailOn failOn,
      int planned,
      int shard,
      int shards,
      @Nullable Sample sample,
      List<Row> map,
      int represented) {
    this(
        mode,
        reach,
        depth,
        moves,
        trusted,
        failOn,
        planned,
        shard,
        shards,
        sample,
        map,
        represented,
        null,
        null);
  }

  public Coverage with(@Nullable CleanRun run) {
    return new Coverage(
        mode,
        reach,
        depth,
        moves,
        trusted,
        failOn,
        planned,
        shard,
        shards,
        sample,
        map,
        represented,
        suite,
        run);
  }

  /** List the entries through which a move before the start gave an error. */
  public List<EntryName> followsLinksAt() {
    return map.stream()
        .filter(Row::isStart)
        .flatMap(row -> row.cells().stream())
        .filter(cell -> cell.harmful() > 0)
        .map(Cell::entry)
        .toList();
  }

  /** Say how the schedules were chosen. Only a search is complete; an audit has no schedules. */
  public enum Mode {
    SEARCH,
    SCRIPTED,
    FUZZ,
    REPLAY,
    AUDIT
  }

  /** Record a fuzzer's run. The seed is a string because JSON readers round large numbers. */
  public record Sample(String seed, int runs, int traces) {}

  /** Hold one call, with a cell for each entry that it looks up. */
  public record Row(String verb, String names, String site, List<Cell> cells) {
    /** Say whether it stands for the time before the first call. */
    public boolean isStart() {
      return verb.equals("start");
    }

    /**
     * Let each cell name only findings that are reported, as {@link Finding#standIns} maps them.
     */
    public Row naming(Map<String, String> reported) {
      return new Row(
          verb,
          names,
          site,
          cells.stream()
              .map(
                  cell ->
                      new Cell(
                          cell.entry,
                          cell.planned,
                          cell.ran,
                          cell.harmful,
                          cell.warned,
                          cell.represented,
                          cell.ids().stream().map(reported::get).filter(Objects::nonNull).toList()))
              .toList());
    }
  }

  /**
   * Count the schedules whose first move is on one entry just before one call. The cell is harmful
   * if any is harmful or warned, safe if all that were planned ran, represented if it has only such
   * schedules, and otherwise not tried.
   *
   * @param harmful those with an error
   * @param warned those with only a warning
   * @param represented those that alike ones stood for
   * @param findings the ids of what they found, if they found anything
   */
  public record Cell(
      EntryName entry,
      int planned,
      int ran,
      int harmful,
      int warned,
      @Implied int represented,
      @Nullable List<String> findings) {
    public Cell {
      findings =
          findings == null || findings.isEmpty()
              ? null
              : findings.stream().distinct().sorted().toList();
    }

    public Cell(EntryName entry, int planned, int ran, int harmful, int warned, int represented) {
      this(entry, planned, ran, harmful, warned, represented, null);
    }

    public List<String> ids() {
      return findings == null ? List.of() : findings;
    }
  }
}
