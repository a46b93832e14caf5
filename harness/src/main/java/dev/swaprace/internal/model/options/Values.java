package dev.swaprace.internal.model.options;

import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Read the values of options, or refuse them with the form that they need. */
final class Values {
  private static final Pattern TIME =
      Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?(ms|s|sec|m|min|h|)");
  private static final Pattern SHARD = Pattern.compile("(\\d{1,6})/(\\d{1,6})");

  private static final int MAX_JOBS = 256;

  private Values() {}

  /** Turn the text of an option into the type that {@link Options} gives for it. */
  static Object parse(Option option, String value) {
    if (option != Option.STDIN_TEXT
        && (value.indexOf('\0') >= 0 || (value.isBlank() && option != Option.NAME))) {
      throw wrong(option, value, "a value");
    }
    return switch (option) {
      case REACH -> Words.parse(Reach.class, "reach", value);
      case ATTACKER -> Words.parse(AttackerUser.class, "attacker", value);
      case FAIL_ON -> FailOn.parse(value);
      case STRICT_ROOT, NO_TMP, NO_STACKS, VERBOSE, SAVE, FEEDBACK, EXHAUSTIVE, FAIL_FAST ->
          Options.truth(option.key(), value);
      case TRUST, EXCLUDE -> new Glob(value);
      case FOLLOWS_LINKS -> new Glob(value.replaceFirst("^/+(?=[^/])", ""));
      case ALLOW -> allowance(value);
      case FORBID -> RuleName.parse(value);
      case GRANT -> Paths.creatable(value);
      case DEPTH -> number(option, value, 1, 2);
      case EXPECT_EXIT -> exitCode(value);
      case JOBS -> jobs(value);
      case RUNS -> number(option, value, 1, Integer.MAX_VALUE);
      case SEED -> number(option, value, Long.MIN_VALUE, Long.MAX_VALUE);
      case BUDGET, TIMEOUT -> time(option, value);
      case SHARD -> shard(value);
      case ENV -> Options.Variable.parse(value);
      default -> value;
    };
  }

  private static long jobs(String value) {
    if (value.strip().equalsIgnoreCase("auto")) {
      return Math.min(MAX_JOBS, Runtime.getRuntime().availableProcessors());
    }
    long jobs = value.strip().matches("\\+?\\d{1,9}") ? Long.parseLong(value.strip()) : 0;
    require(
        jobs >= 1 && jobs <= MAX_JOBS,
        Option.JOBS,
        value,
        "a whole number from 1 to " + MAX_JOBS + ", or auto");
    return jobs;
  }

  private static long exitCode(String value) {
    if (value.strip().equalsIgnoreCase("any")) {
      return Options.ANY_EXIT;
    }
    require(
        value.strip().matches("\\+?\\d{1,9}") && Long.parseLong(value.strip()) <= 255,
        Option.EXPECT_EXIT,
        value,
        "a whole number from 0 to 255, or any");
    return Long.parseLong(value.strip());
  }

  private static void require(boolean holds, Option option, String value, String form) {
    if (!holds) {
      throw wrong(option, value, form);
    }
  }

  private static long number(Option option, String value, long least, long most) {
    String form =
        "a whole number" + (least == Long.MIN_VALUE ? "" : " from " + least + " to " + most);
    try {
      long number = Long.parseLong(value.strip());
      require(number >= least && number <= most, option, value, form);
      return number;
    } catch (NumberFormatException e) {
      throw wrong(option, value, form);
    }
  }

  private static Duration time(Option option, String value) {
    Matcher time = TIME.matcher(value.strip().toLowerCase(Locale.ROOT));
    String form = "a time above zero, such as 500ms, 10s or 2m";
    require(time.matches(), option, value, form);
    long unit =
        switch (time.group(2)) {
          case "ms" -> 1;
          case "m", "min" -> 60_000;
          case "h" -> 3_600_000;
          default -> 1000;
        };
    long millis = Math.round(Double.parseDouble(time.group(1)) * unit);
    require(millis > 0, option, value, form);
    return Duration.ofMillis(Math.min(millis, Duration.ofDays(365).toMillis()));
  }

  private static Options.Shard shard(String value) {
    Matcher shard = SHARD.matcher(value.strip());
    String form = "the form I/N with I from 1 to N, such as 2/3";
    require(shard.matches(), Option.SHARD, value, form);
    Options.Shard parsed =
        new Options.Shard(Integer.parseInt(shard.group(1)), Integer.parseInt(shard.group(2)));
    require(parsed.index() >= 1 && parsed.index() <= parsed.count(), Option.SHARD, value, form);
    return parsed;
  }

  private static Options.Allowance allowance(String value) {
    int colon = value.indexOf(':');
    require(colon > 0, Option.ALLOW, value, "the form HARM:GLOB, such as read:docs/**");
    return new Options.Allowance(
        Words.parse(Harm.class, "harm", value.substring(0, colon)),
        new Glob(value.substring(colon + 1).strip()));
  }

  private static UsageException wrong(Option option, String value, String form) {
    return new UsageException(
        "The option " + option.key() + " cannot be \"" + value + "\". Give it " + form + ".");
  }
}
