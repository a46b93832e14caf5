package dev.swaprace.internal.options;

import dev.swaprace.internal.text.Glob;
import dev.swaprace.internal.text.Paths;
import dev.swaprace.internal.text.UsageException;
import dev.swaprace.internal.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hold checked values of options.
 *
 * @param here the caller's directory
 */
public record Options(Map<Option, List<String>> values, String here) {
  /** Say which part of a search this is, from 1. */
  public record Shard(int index, int count) {}

  /** Say that one harm through some entries is intended. */
  public record Allowance(Harm harm, Glob glob) {}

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

  public Options with(String key, String value) {
    return with(Words.parse(Option.class, "option", key), value);
  }

  /** Set an option, or add to one that repeats. */
  public Options with(Option option, String value) {
    Values.check(option, value);
    List<String> list = new ArrayList<>(option.repeats ? all(option) : List.of());
    list.add(value);
    Map<Option, List<String>> changed = new EnumMap<>(Option.class);
    changed.putAll(values);
    if (option == Option.STDIN || option == Option.STDIN_TEXT) {
      // They are two forms of one setting.
      changed.keySet().removeAll(Set.of(Option.STDIN, Option.STDIN_TEXT));
    }
    changed.put(option, List.copyOf(list));
    return new Options(changed, here);
  }

  /** Lay other options over these. Lists add up, but for the moves, which are replaced. */
  public Options overriddenBy(Options other) {
    Options merged = other.has(Option.MOVES) ? without(Option.MOVES) : this;
    for (Map.Entry<Option, List<String>> entry : other.values.entrySet()) {
      for (String value : entry.getValue()) {
        if (!merged.all(entry.getKey()).contains(value) || entry.getKey() == Option.JVM_ARG) {
          merged = merged.with(entry.getKey(), value);
        }
      }
    }
    return merged;
  }

  public Options without(Option... dropped) {
    Map<Option, List<String>> changed = new EnumMap<>(Option.class);
    changed.putAll(values);
    for (Option option : dropped) {
      changed.remove(option);
    }
    return new Options(changed, here);
  }

  public Map<String, List<String>> toMap() {
    Map<String, List<String>> map = new LinkedHashMap<>();
    values.forEach((option, list) -> map.put(option.key(), list));
    return map;
  }

  public boolean has(Option option) {
    return values.containsKey(option);
  }

  public List<String> all(Option option) {
    return values.getOrDefault(option, List.of());
  }

  public String text(Option option, String fallback) {
    return has(option) ? all(option).get(0) : fallback;
  }

  /** Give an option's path, made absolute against the caller's directory. */
  public @Nullable String path(Option option) {
    return has(option) ? absolute(text(option, "")) : null;
  }

  public String absolute(String path) {
    String expanded = path.replace("{here}", here);
    return expanded.startsWith("/") ? expanded : Paths.join(here, expanded);
  }

  public boolean isOn(Option option, boolean fallback) {
    return truth(option.key(), text(option, String.valueOf(fallback)));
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

  public int number(Option option, int fallback) {
    return Integer.parseInt(text(option, String.valueOf(fallback)).strip());
  }

  public Reach reach() {
    return Words.parse(Reach.class, "reach", text(Option.REACH, "root"));
  }

  public Severity failOn() {
    return Words.parse(Severity.class, "fail-on level", text(Option.FAIL_ON, "error"));
  }

  public Duration budget() {
    return Values.time(Option.BUDGET, text(Option.BUDGET, "60s"));
  }

  public Duration timeout() {
    return has(Option.TIMEOUT)
        ? Values.time(Option.TIMEOUT, text(Option.TIMEOUT, ""))
        : Duration.ofSeconds(10);
  }

  public Shard shard() {
    return Values.shard(text(Option.SHARD, "1/1"));
  }

  public List<Allowance> allowances() {
    return all(Option.ALLOW).stream().map(Values::allowance).toList();
  }

  public Path out(String fallback) {
    return Path.of(absolute(text(Option.OUT, fallback)));
  }
}
