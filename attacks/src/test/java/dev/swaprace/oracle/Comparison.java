package dev.swaprace.oracle;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.swaprace.Scenario;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.model.Verdict;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Compare verdicts with the truth for many programs, for benchmarks/run. Takes the seed, the range
 * of programs, and optionally the launcher of another release to get the verdicts from.
 */
@SuppressWarnings("SystemOut")
public final class Comparison {
  private Comparison() {}

  public static void main(String[] arguments) throws Exception {
    int from = Integer.parseInt(arguments[1]);
    List<Program> programs =
        Grammar.draw(Long.parseLong(arguments[0]), Integer.parseInt(arguments[2]));
    Map<String, Verdict> ofRelease =
        arguments.length > 3
            ? verdictsOf(arguments[3], String.join(" ", List.of(arguments).subList(0, 3)))
            : null;
    Tally tally = new Tally();
    for (int number = from; number < programs.size(); number++) {
      Program program = programs.get(number);
      Verdict verdict = ofRelease == null ? Tally.search(program) : ofRelease.get("" + number);
      if (!tally.enter(program, Tally.attackOn(program).isPresent(), verdict)
          && ofRelease == null) {
        System.err.println(number + ": " + Tally.shrink(program, each -> Tally.search(each)));
      }
    }
    System.out.println(
        Stream.of(
                from + " to " + programs.size(),
                tally.safe,
                tally.racy,
                tally.deep,
                tally.falseGreens.size(),
                tally.falseReds.size(),
                tally.inconclusive.size())
            .map(String::valueOf)
            .collect(joining(" | ", "| ", " |")));
    System.exit(tally.wrong().isEmpty() ? 0 : 1);
  }

  private static Map<String, Verdict> verdictsOf(String launcher, String range) throws Exception {
    Path out = Files.createTempDirectory("oracle");
    try {
      String classes =
          Path.of(Comparison.class.getProtectionDomain().getCodeSource().getLocation().toURI())
              .toString();
      // The test classes list moves as services, which only this release can load.
      Path plugIn = out.resolve("classes");
      Path own = Files.createDirectories(plugIn.resolve("dev/swaprace"));
      new ProcessBuilder("cp", "-r", classes + "/dev/swaprace/oracle", own.toString())
          .inheritIO()
          .start()
          .waitFor();
      Files.writeString(
          Files.createDirectories(plugIn.resolve("META-INF/services"))
              .resolve(Scenario.Provider.class.getName()),
          GeneratedScenarios.class.getName());
      ProcessBuilder builder =
          new ProcessBuilder(
                  launcher, "run", "--class-path", plugIn.toString(), "--out", out + "/report")
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.INHERIT);
      builder.environment().put("ORACLE", range);
      builder.start().waitFor();
      try (InputStream in = Files.newInputStream(out.resolve("report/report.json"))) {
        return Json.bind(Report.class, Json.parse(in)).scenarios().stream()
            .collect(toMap(ScenarioReport::name, ScenarioReport::verdict));
      }
    } finally {
      Trees.remove(out.toString());
    }
  }
}
