package dev.swaprace.internal.render;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.report.Invocation;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Mask;
import dev.swaprace.internal.system.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Word when, on which code and by which command something ran. The text is raw. */
final class RunWords {
  private static final int MAX_LENGTH = 2000;

  private RunWords() {}

  static String date(Invocation invocation) {
    return invocation.date().replaceFirst("^(.{10})T(.{8})Z$", "$1 $2 UTC");
  }

  static String commit(Invocation invocation) {
    Invocation.Checkout checkout = invocation.checkout();
    if (checkout == null || checkout.commit().isEmpty()) {
      return checkout == null
          ? "none: it did not run in a git checkout"
          : "none yet, or it could not be read";
    }
    return checkout.commit()
        + switch (checkout.state()) {
          case CLEAN -> "";
          case MODIFIED -> ", with uncommitted changes";
          case UNKNOWN -> " (not checked for uncommitted changes)";
        };
  }

  static String command(List<String> words) {
    return Text.shortened(words.stream().map(Text::shell).collect(joining(" ")), MAX_LENGTH);
  }

  /** Say what a scenario raced: its command, or else its test. */
  static String target(ScenarioReport scenario) {
    Origin origin = scenario.origin();
    List<String> words =
        new ArrayList<>(scenario.options().getOrDefault(Option.JAVA.key(), List.of()));
    words.addAll(Mask.plain(origin.arguments()));
    return origin.from() == Origin.From.JUNIT || words.isEmpty() ? origin.source() : command(words);
  }

  /** Give the date, the commit and the command of a report, each once, under their headings. */
  static Map<String, List<String>> facts(Report report) {
    Map<String, List<String>> facts = new LinkedHashMap<>();
    List<Invocation> all = report.madeBy();
    List<String> dates = all.stream().map(RunWords::date).distinct().sorted().toList();
    facts.put(
        "Date",
        dates.size() > 1 ? List.of(dates.get(0) + " to " + dates.get(dates.size() - 1)) : dates);
    facts.put("Commit", all.stream().map(RunWords::commit).distinct().toList());
    facts.put(
        "Command",
        all.stream().map(invocation -> command(invocation.command())).distinct().toList());
    facts.replaceAll(
        (heading, values) ->
            values.isEmpty() ? List.of("not recorded by the release that ran it") : values);
    return facts;
  }
}
