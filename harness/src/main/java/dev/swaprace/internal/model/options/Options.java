package dev.swaprace.internal.model.options;

import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hold options, each parsed once as it is set. Their text is kept for reports and replays. */
public final class Options {
  /** Stands for the expected exit code of a target that may refuse its input. */
  public static final int ANY_EXIT = -1;

  public static final String USUAL_OUT = "swaprace-report";
  public static final String USUAL_ACCEPTED = "swaprace-accepted.txt";

  /** Say which part of a search this is, from 1. */
  public record Shard(int index, int count) {}

  /** Say that one harm through some entries is intended. */
  public record Allowance(Harm harm, Glob glob) {}

  /** Hold a variable of the target's environment. */
  public record Variable(String name, String value) {
    /** Read {@code NAME=VALUE}. */
    public static Variable parse(String pair) {
      int equals = pair.indexOf('=');
      if (equals <= 0) {
        // What was given may be a secret whose name was forgotten, so it is not repeated.
        throw new UsageException(
            "A value of the option env has no name. Give it the form NAME=VALUE.");
      }
      return new Variable(pair.substring(0, equals), pair.substring(equals + 1));
    }
  }

  private record Given(String text, Object value) {}

  private final Map<Option, List<Given>> values;
  private final String here;

  private Options(Map<Option, List<Given>> values, String here) {
    this.values = values;
    this.here = here;
  }

  public static Options none() {
    return new Options(Map.of(), System.getProperty("user.dir", "/"));
  }

  /** Read what {@link #toMap} wrote. */
  public static Options of(Map<String, List<String>> map, String here) {
    Options options = new Options(Map.of(), here);
    for (Map.Entry<String, List<String>> entry : map.entrySet()) {
      for (String value : entry.getValue()) {
        options = options.with(entry.getKey(), value);
      }
    }
    return options;
  }

  /** Read those of a report, which may hold others too: an audit's, or a later release's. */
  public static Options knownIn(Map<String, List<String>> map) {
    Map<String, List<String>> known = new HashMap<>(map);
    known.keySet().retainAll(Stream.of(Option.values()).map(Option::key).toList());
    return of(known, "/");
  }

  public Options with(String key, String value) {
    return with(Words.parse(Option.class, "option", key), value);
  }

  /** Set an option, or add to one that repeats. */
  public Options with(Option option, String value) {
    return with(option, new Given(value, Values.parse(option, value)));
  }

  private Options with(Option option, Given given) {
    List<Given> list = new ArrayList<>(option.repeats ? given(option) : List.of());
    list.add(given);
    // These two are forms of one setting.
    Options changed =
        option == Option.STDIN || option == Option.STDIN_TEXT
            ? without(Option.STDIN, Option.STDIN_TEXT)
            : without();
    changed.values.put(option, List.copyOf(list));
    return changed;
  }

  /** Lay other options over these. Lists add up, but for the moves, which are replaced. */
  public Options overriddenBy(Options other) {
    Options merged = other.has(Option.MOVES) ? without(Option.MOVES) : this;
    for (Map.Entry<Option, List<Given>> entry : other.values.entrySet()) {
      for (Given given : entry.getValue()) {
        if (!merged.all(entry.getKey()).contains(given.text())
            || entry.getKey() == Option.JVM_ARG) {
          merged = merged.with(entry.getKey(), given);
        }
      }
    }
    return merged;
  }

  public Options without(Option... dropped) {
    Map<Option, List<Given>> changed = new EnumMap<>(Option.class);
    changed.putAll(values);
    for (Option option : dropped) {
      changed.remove(option);
    }
    return new Options(changed, here);
  }

  public Map<String, List<String>> toMap() {
    Map<String, List<String>> map = new LinkedHashMap<>();
    values.keySet().forEach(option -> map.put(option.key(), all(option)));
    return map;
  }

  public boolean has(Option option) {
    return values.containsKey(option);
  }

  private List<Given> given(Option option) {
    return values.getOrDefault(option, List.of());
  }

  private <T> List<T> parsed(Option option, Class<T> type) {
    return given(option).stream().map(given -> type.cast(given.value())).toList();
  }

  private <T> T one(Option option, Class<T> type, T fallback) {
    return has(option) ? type.cast(given(option).get(0).value()) : fallback;
  }

  /** List an option's values as they were written. */
  public List<String> all(Option option) {
    return given(option).stream().map(Given::text).toList();
  }

  public String text(Option option, String fallback) {
    return has(option) ? given(option).get(0).text() : fallback;
  }

  /** Name the file that {@code swaprace accept} writes, if it is there and no other is named. */
  public Options findingAccepted() {
    return has(Option.ACCEPTED) || !new File(here, USUAL_ACCEPTED).exists()
        ? this
        : with(Option.ACCEPTED, USUAL_ACCEPTED);
  }

  /** Give the caller's directory. */
  public String here() {
    return here;
  }

  /** Give an option's path, made absolute against the caller's directory. */
  public @Nullable String path(Option option) {
    return has(option) ? absolute(text(option, "")) : null;
  }

  public String absolute(String path) {
    String expanded = path.replace("{here}", here);
    return expanded.startsWith("/") ? expanded : Paths.join(here, expanded);
  }

  /** Read a switch as people write it. */
  public static boolean truth(String key, String value) {
    return switch (value.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default ->
          throw new UsageException(
              "The option " + key + " cannot be \"" + value + "\". Give it true or false.");
    };
  }

  public Reach reach() {
    return one(Option.REACH, Reach.class, Reach.ROOT);
  }

  public FailOn failOn() {
    return one(Option.FAIL_ON, FailOn.class, FailOn.ERROR);
  }

  /** Say who the attacker is in a territory of this reach. */
  public AttackerUser attacker(Reach reach) {
    return one(
        Option.ATTACKER,
        AttackerUser.class,
        reach == Reach.STICKY ? AttackerUser.OTHER_USER : AttackerUser.SAME_USER);
  }

  public boolean attacksTmp() {
    return !one(Option.NO_TMP, Boolean.class, false);
  }

  public boolean readsStacks() {
    return !one(Option.NO_STACKS, Boolean.class, false);
  }

  public boolean exhaustive() {
    return one(Option.EXHAUSTIVE, Boolean.class, false);
  }

  public boolean failFast() {
    return one(Option.FAIL_FAST, Boolean.class, false);
  }

  public boolean verbose() {
    return one(Option.VERBOSE, Boolean.class, false);
  }

  public Duration budget() {
    return one(Option.BUDGET, Duration.class, Duration.ofSeconds(60));
  }

  public Duration timeout() {
    return one(Option.TIMEOUT, Duration.class, Duration.ofSeconds(10));
  }

  public Shard shard() {
    return one(Option.SHARD, Shard.class, new Shard(1, 1));
  }

  public boolean strictRoot() {
    return one(Option.STRICT_ROOT, Boolean.class, false);
  }

  public boolean save() {
    return one(Option.SAVE, Boolean.class, false);
  }

  public boolean feedback() {
    return one(Option.FEEDBACK, Boolean.class, true);
  }

  public boolean hasInput() {
    return has(Option.STDIN) || has(Option.STDIN_TEXT);
  }

  public int depth() {
    return one(Option.DEPTH, Long.class, 2L).intValue();
  }

  public int jobs() {
    return one(Option.JOBS, Long.class, 1L).intValue();
  }

  public int expectedExit() {
    return one(Option.EXPECT_EXIT, Long.class, 0L).intValue();
  }

  public Optional<Integer> runs() {
    return parsed(Option.RUNS, Long.class).stream().map(Long::intValue).findFirst();
  }

  public long seed() {
    return one(Option.SEED, Long.class, 0L);
  }

  public List<Allowance> allowances() {
    return parsed(Option.ALLOW, Allowance.class);
  }

  public List<Glob> trusted() {
    return parsed(Option.TRUST, Glob.class);
  }

  public List<Glob> excluded() {
    return parsed(Option.EXCLUDE, Glob.class);
  }

  public List<RuleName> forbidden() {
    return parsed(Option.FORBID, RuleName.class);
  }

  public List<String> grants() {
    return parsed(Option.GRANT, String.class);
  }

  public List<Variable> environment() {
    return parsed(Option.ENV, Variable.class);
  }

  public Path out() {
    return out(USUAL_OUT);
  }

  public Path out(String fallback) {
    return Path.of(absolute(text(Option.OUT, fallback)));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Options options
        && here.equals(options.here)
        && toMap().equals(options.toMap());
  }

  @Override
  public int hashCode() {
    return toMap().hashCode();
  }
}
