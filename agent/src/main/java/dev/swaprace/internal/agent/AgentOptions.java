package dev.swaprace.internal.agent;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.suite.SuiteOptions;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Hold the options after {@code -javaagent:swaprace-agent.jar=}.
 *
 * @param run JVMs with the same value merge into one report; empty to go by the build tool
 * @param reports false where someone else turns the journals into reports
 * @param given the options that bear on the result, for the report
 */
record AgentOptions(
    Path out,
    List<String> watch,
    List<String> include,
    List<String> exclude,
    Accepted accepted,
    FailOn failOn,
    String run,
    boolean reports,
    Map<String, List<String>> given) {
  private static final String RACE = "race";
  private static final List<String> NAMES =
      List.of(
          "out",
          "watch",
          "include",
          "exclude",
          "accepted",
          "fail-on",
          "run",
          "reports",
          "verbose",
          "race");
  private static final Set<String> REPEATING = Set.of("watch", "include", "exclude");

  /** Read {@code name=value,name=value}, or refuse the first mistake by name. */
  static AgentOptions parse(String text) {
    Map<String, List<String>> given = split(text, NAMES, REPEATING);
    given.remove(RACE);
    List<String> watch = new ArrayList<>();
    for (String directory : given.getOrDefault("watch", List.of())) {
      watch.add(path("watch", directory).toString());
    }
    String accepted = one(given, "accepted", "");
    String reports = one(given, "reports", "true");
    if (!reports.equals("true") && !reports.equals("false")) {
      throw Words.unknown("value of reports", reports, List.of("true", "false"));
    }
    boolean unused = Options.truth("verbose", one(given, "verbose", "false"));
    return new AgentOptions(
        path("out", one(given, "out", "swaprace-report/audit")),
        watch,
        given.getOrDefault("include", List.of()),
        given.getOrDefault("exclude", List.of()),
        accepted.isEmpty() ? Accepted.NONE : Accepted.read(path("accepted", accepted)),
        FailOn.parse(one(given, "fail-on", "error")),
        one(given, "run", ""),
        reports.equals("true"),
        given);
  }

  static boolean asksToRace(String text) {
    return Stream.of(text.split(","))
        .map(option -> option.split("=", 2))
        .anyMatch(
            parts ->
                Words.normal(parts[0]).equals(RACE)
                    && (parts.length < 2 || Options.truth(RACE, parts[1])));
  }

  /** Read the options that go with {@code race}: those of {@code swaprace test}. */
  static SuiteOptions ofRace(String text) {
    List<Option> shared = Stream.of(Option.values()).filter(SuiteOptions.SHARED::contains).toList();
    Map<String, List<String>> given =
        split(
            text,
            Stream.of(List.of(RACE), shared.stream().map(Option::key).toList(), SuiteOptions.OWN)
                .flatMap(List::stream)
                .toList(),
            Stream.concat(
                    REPEATING.stream(),
                    shared.stream().filter(option -> option.repeats).map(Option::key))
                .collect(toSet()));
    given.remove(RACE);
    return SuiteOptions.of(given, System.getProperty("user.dir", "/")).findingAccepted();
  }

  private static Map<String, List<String>> split(
      String text, List<String> names, Set<String> repeating) {
    Map<String, List<String>> given = new LinkedHashMap<>();
    for (String option : text.split(",")) {
      if (option.isBlank()) {
        continue;
      }
      String[] parts = (Words.normal(option).equals(RACE) ? RACE + "=true" : option).split("=", 2);
      String name = Words.normal(parts[0]);
      if (!names.contains(name)) {
        throw Words.unknown("agent option", parts[0], names);
      }
      if (parts.length < 2 || parts[1].isEmpty()) {
        throw new UsageException(
            "The agent option " + name + " has no value. Write " + name + "=VALUE.");
      }
      if (given.containsKey(name) && !repeating.contains(name)) {
        throw new UsageException("The agent option " + name + " is given twice. Keep one.");
      }
      List<String> values = new ArrayList<>(given.getOrDefault(name, List.of()));
      values.add(parts[1].replace("%2C", ",").replace("%25", "%"));
      given.put(name, values);
    }
    return given;
  }

  private static String one(Map<String, List<String>> given, String name, String otherwise) {
    return given.getOrDefault(name, List.of(otherwise)).get(0);
  }

  private static Path path(String name, String value) {
    try {
      return Path.of(value).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw new UsageException(
          "The agent option "
              + name
              + " names a path that this JVM's locale cannot spell. Set LC_ALL=C.UTF-8.",
          e);
    }
  }
}
