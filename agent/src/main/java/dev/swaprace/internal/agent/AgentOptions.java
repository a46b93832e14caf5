package dev.swaprace.internal.agent;

import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
  private static final List<String> NAMES =
      List.of(
          "out", "watch", "include", "exclude", "accepted", "fail-on", "run", "reports", "verbose");
  private static final Set<String> REPEATING = Set.of("watch", "include", "exclude");

  /** Read {@code name=value,name=value}, or refuse the first mistake by name. */
  static AgentOptions parse(String text) {
    Map<String, List<String>> given = split(text);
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

  private static Map<String, List<String>> split(String text) {
    Map<String, List<String>> given = new LinkedHashMap<>();
    for (String option : text.split(",")) {
      if (option.isBlank()) {
        continue;
      }
      String[] parts = option.split("=", 2);
      String name = Words.normal(parts[0]);
      if (!NAMES.contains(name)) {
        throw Words.unknown("agent option", parts[0], NAMES);
      }
      if (parts.length < 2 || parts[1].isEmpty()) {
        throw new UsageException(
            "The agent option " + name + " has no value. Write " + name + "=VALUE.");
      }
      if (given.containsKey(name) && !REPEATING.contains(name)) {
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
