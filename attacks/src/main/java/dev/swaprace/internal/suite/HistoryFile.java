package dev.swaprace.internal.suite;

import com.google.gson.JsonElement;
import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.json.Implied;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.targets.suite.Episode;
import dev.swaprace.internal.targets.suite.SiteReach;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hold a history as it is stored.
 *
 * @param swapraceHistory the version of this format
 * @param end is missing unless the run did all its work, and all that it found is among the
 *     searches
 * @param times maps a digest of each test that uses files to the milliseconds by which it is chosen
 */
public record HistoryFile(
    int swapraceHistory,
    List<State> inputs,
    List<Search> searches,
    @Nullable End end,
    @Implied Map<String, Integer> times) {
  public static final int VERSION = 1;
  public static final HistoryFile EMPTY =
      new HistoryFile(VERSION, List.of(), List.of(), null, Map.of());

  /** Hold a file that some search depends on, with a digest of what it was then. */
  public record State(String path, boolean whole, String digest) {}

  /**
   * Hold what a search stands for even if threads have cut its test into other episodes since.
   *
   * @param test digests what the key does, but for the episode and its calls
   * @param reached the sites that the episode reached in the suite's own run
   * @param covered maps a digest of each site and each way that it has covered to the result
   */
  public record Proof(
      String test, Episode episode, List<String> reached, Map<String, Suite.State> covered) {}

  /**
   * Hold the search of one episode.
   *
   * @param key digests all that it depends on but files
   * @param inputs a set of indexes of inputs, as bits in Base64
   * @param reliesOn the indexes of the earlier searches that spared it work
   * @param whole whether it did more than its first swaps
   */
  public record Search(
      String key,
      String inputs,
      List<Integer> reliesOn,
      boolean whole,
      Proof proof,
      Map<String, SiteReach> sites,
      SuiteMemory.Shown shown,
      ScenarioReport report) {}

  /** Hold the rest of a whole run's work. */
  public record End(List<Attempt> attempts) {}

  /** Hold a lone run, or a search that proved nothing, by the key of its test and by its inputs. */
  public record Attempt(String test, String inputs) {}

  /**
   * Read one.
   *
   * @throws IllegalArgumentException if it is in another version, or is damaged
   */
  public static HistoryFile read(InputStream in) throws IOException {
    JsonElement json = Json.parse(in);
    if (Json.version(json, "swapraceHistory") != VERSION) {
      throw new IllegalArgumentException("another version of Swaprace wrote it");
    }
    HistoryFile file = Json.bind(HistoryFile.class, json);
    if (Stream.concat(
            file.searches.stream().map(Search::inputs),
            Stream.ofNullable(file.end).flatMap(end -> end.attempts.stream()).map(Attempt::inputs))
        .anyMatch(inputs -> bits(inputs).length() > file.inputs.size())) {
      throw new IllegalArgumentException("some of its inputs are missing");
    }
    return file;
  }

  static BitSet bits(String text) {
    return BitSet.valueOf(Base64.getDecoder().decode(text));
  }

  static String text(BitSet bits) {
    return Base64.getEncoder().encodeToString(bits.toByteArray());
  }
}
