package dev.swaprace.internal.suite;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.sandbox.Protection;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.internal.targets.suite.ProjectCode;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import dev.swaprace.spi.Move;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hold what is asked of a run of existing tests.
 *
 * @param since a commit, or empty for all sites
 * @param allowUnchanged whether it is green if no site has changed since then
 * @param unconfined whether tests may run again on a system that cannot confine them
 * @param toleratesCauses whether some causes may pass, because they are accepted or are not new
 */
public record SuiteOptions(
    Options search,
    List<String> include,
    List<String> exclude,
    String since,
    boolean allowUnchanged,
    boolean unconfined,
    boolean toleratesCauses) {
  /** The options of a search that apply. */
  public static final Set<Option> SHARED =
      Set.of(
          Option.NAME,
          Option.REACH,
          Option.ATTACKER,
          Option.NO_TMP,
          Option.STRICT_ROOT,
          Option.TRUST,
          Option.ALLOW,
          Option.FOLLOWS_LINKS,
          Option.DEPTH,
          Option.EXHAUSTIVE,
          Option.MOVES,
          Option.BUDGET,
          Option.TIMEOUT,
          Option.JOBS,
          Option.SHARD,
          Option.SANDBOX_DIR,
          Option.OUT,
          Option.FAIL_ON,
          Option.FAIL_FAST,
          Option.ACCEPTED,
          Option.VERBOSE);

  /** The others. */
  public static final List<String> OWN =
      List.of("include", "exclude", "since", "allow-unchanged", "unconfined");

  private static final long ROOM = 1L << 30;

  /** Read options by their names on the command line, and refuse a wrong one. */
  public static SuiteOptions of(Map<String, List<String>> given, String here) {
    Map<String, List<String>> shared = new LinkedHashMap<>(given);
    shared.keySet().removeAll(OWN);
    Options search = Options.of(shared, here);
    if (search.reach() != Reach.ROOT && search.reach() != Reach.CONTENTS) {
      throw new UsageException(
          "Moves stay in the directories where a test works, so the reach cannot be "
              + Words.of(search.reach())
              + ". Give it root or contents.");
    }
    SuiteOptions options =
        new SuiteOptions(
            search,
            relative(given.get("include"), here),
            relative(given.get("exclude"), here),
            last(given, "since", ""),
            Options.truth("allow-unchanged", last(given, "allow-unchanged", "false")),
            Options.truth("unconfined", last(given, "unconfined", "false")),
            search.has(Option.ACCEPTED));
    if (options.allowUnchanged && options.since.isEmpty()) {
      throw new UsageException("The option allow-unchanged goes with since. Add --since REF.");
    }
    ProjectCode unusedButChecked = options.code();
    return options;
  }

  private static String last(Map<String, List<String>> given, String name, String otherwise) {
    return given.getOrDefault(name, List.of()).stream()
        .reduce(otherwise, (earlier, later) -> later);
  }

  private static List<String> relative(@Nullable List<String> values, String here) {
    return values == null
        ? List.of()
        : values.stream()
            .map(value -> Paths.within(value, here) ? Paths.below(value, here) : value)
            .toList();
  }

  /**
   * Refuse to run tests again where they could change the user's files, unless that was asked for.
   */
  public void requireConfinement(Workspace workspace) {
    try {
      if (!unconfined) {
        Protection.requireLandlock(workspace);
        Protection.requirePrivateCopy(workspace);
      }
    } catch (UnsupportedSystemException e) {
      throw new UnsupportedSystemException(
          "No test was run again, since it could then change your files. "
              + e.getMessage()
              + " On a machine with nothing to lose, add the option --unconfined.");
    }
  }

  /** Say how many tests are raced at once. With no confinement they would share the real files. */
  int jobs() {
    return (search.has(Option.JOBS) || unconfined ? search : search.with(Option.JOBS, "auto"))
        .jobs();
  }

  /** Name the file that {@code swaprace accept} writes, if it is there and no other is named. */
  public SuiteOptions findingAccepted() {
    Options found = search.findingAccepted();
    return new SuiteOptions(
        found,
        include,
        exclude,
        since,
        allowUnchanged,
        unconfined,
        toleratesCauses || found.has(Option.ACCEPTED));
  }

  public SuiteOptions toleratingCauses() {
    return new SuiteOptions(search, include, exclude, since, allowUnchanged, unconfined, true);
  }

  public ProjectCode code() {
    return new ProjectCode(search.here(), include, exclude);
  }

  /** Give those that were set, for the report. */
  public Map<String, List<String>> toMap() {
    Map<String, List<String>> map = new LinkedHashMap<>(search.toMap());
    map.put("include", include);
    map.put("exclude", exclude);
    map.put("since", since.isEmpty() ? List.of() : List.of(since));
    map.put("allow-unchanged", allowUnchanged ? List.of("true") : List.of());
    map.put("unconfined", unconfined ? List.of("true") : List.of());
    map.values().removeIf(List::isEmpty);
    return map;
  }

  /**
   * Name the moves to make. Hard links and FIFOs give only warnings, and are left out unless those
   * can fail the run.
   */
  public List<String> moves() {
    boolean warnings =
        search.has(Option.MOVES)
            || Stream.of(Harm.values())
                .anyMatch(harm -> search.failOn().covers(harm, Severity.WARNING, Timing.RACE));
    return Moves.chosen(Moves.all(), search, false).stream()
        .map(Move::name)
        .filter(name -> warnings || !List.of("hardlink", "fifo").contains(name))
        .toList();
  }

  /** Give the options of the search of one episode. */
  Options ofEpisode() {
    Options options =
        search
            .without(Option.JOBS, Option.SHARD, Option.FAIL_FAST, Option.MOVES)
            .with(Option.MOVES, String.join(",", moves()));
    // What a test will write, or run, is not known beforehand.
    Fs.Mount memory = Fs.mount("/dev/shm");
    return options.has(Option.SANDBOX_DIR) || (!memory.noExec() && memory.freeBytes() >= ROOM)
        ? options
        : options.with(Option.SANDBOX_DIR, System.getProperty("java.io.tmpdir", "/tmp"));
  }

  /** Give the path of the directory for the reports. */
  public String reports() {
    return search().out().toString();
  }
}
