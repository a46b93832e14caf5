package dev.swaprace.internal.cli;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.render.Replay;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.internal.search.ScenarioDefinition;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.internal.yaml.ScenarioFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Run the example of one finding again, or of each. It writes no report, so the original stays. */
final class ReplayCommand implements Callable<Integer> {
  final CommandSpec spec;
  private final Terminal terminal;

  ReplayCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this,
            "Run a finding's schedule again. This runs the command that the report names.",
            Set.of(Option.SANDBOX_DIR, Option.TIMEOUT)::contains,
            "swaprace replay REPORT.json [FINDING-ID]");
    spec.addOption(
        OptionSpec.builder("--times")
            .type(int.class)
            .defaultValue("1")
            .paramLabel("N")
            .description("Run it so many times, and count how often the harm comes back.")
            .build());
    Syntax.words(
        spec,
        "0..*",
        "REPORT.json [FINDING-ID]",
        "With no id, replay every finding that fails the report.");
  }

  @Override
  public Integer call() throws InterruptedException {
    List<String> words = Syntax.words(spec);
    if (words.isEmpty() || words.size() > 2) {
      throw new UsageException(
          "Name a report, and at most one finding: swaprace replay REPORT.json [FINDING-ID]");
    }
    int times = spec.findOption("--times").getValue();
    if (times < 1) {
      throw new UsageException(
          "The option times cannot be " + times + ". Give it a number from 1.");
    }
    Path json = Path.of(words.get(0));
    List<Supplier<ScenarioReport>> replays = new ArrayList<>();
    for (ScenarioReport scenario : ReportJson.read(json).scenarios()) {
      List<Finding> chosen =
          scenario.findings().stream()
              .filter(
                  finding ->
                      words.size() == 2
                          ? (finding.id().equals(words.get(1))
                              || finding.formerId().equals(words.get(1)))
                          : finding.fails(scenario.coverage().failOn()))
              .toList();
      if (scenario.origin().from() == Origin.From.TEST && !chosen.isEmpty()) {
        TestCommand.replay(scenario, chosen, Syntax.options(spec), times)
            .forEach(result -> replays.add(() -> result));
        continue;
      }
      for (Finding finding : chosen) {
        ScenarioDefinition definition = definition(scenario, finding);
        replays.add(() -> Search.replay(definition, finding, times));
      }
    }
    if (replays.isEmpty()) {
      throw new UsageException(
          json
              + (words.size() == 2
                  ? " has no finding " + words.get(1) + ". Copy an id from the report."
                  : " has no finding that fails it. To replay a warning, name its id."));
    }
    Report report = Report.of(replays.stream().map(Supplier::get).toList());
    report.scenarios().forEach(scenario -> terminal.out.println(Console.render(scenario, json)));
    if (replays.size() > 1) {
      terminal.out.println(report.verdict() + " over " + Text.count(replays.size(), "replay"));
    }
    return Exit.of(report.verdict());
  }

  private ScenarioDefinition definition(ScenarioReport scenario, Finding finding) {
    Origin origin = scenario.origin();
    Options options =
        Options.of(
                origin.from() == Origin.From.JUNIT ? Map.of() : scenario.options(), origin.here())
            .overriddenBy(Syntax.options(spec));
    // What was asked for by its id must show as red when it comes back.
    options =
        finding.withAccepted(null).fails(options.failOn())
            ? options
            : options.with(Option.FAIL_ON, Words.of(finding.severity()));
    Plugins.load(options);
    List<ScenarioDefinition> candidates =
        switch (origin.from()) {
          case CHECK -> List.of(CheckCommand.definition(origin.arguments(), options));
          case FILE -> ScenarioFiles.read(List.of(Path.of(origin.source())), options);
          case PROVIDED ->
              Stream.concat(Plugins.provided().stream(), Plugins.fiveSystems().stream()).toList();
          case JUNIT, TEST ->
              throw new UsageException(
                  "The finding "
                      + finding.id()
                      + " comes from a test. Replay it with: "
                      + Replay.ofTest(origin, finding));
          case AUDIT ->
              throw new UsageException(
                  "The finding "
                      + finding.id()
                      + " comes from an audit, which makes no moves. Confirm it with \"swaprace"
                      + " check\" or a race test.");
        };
    return candidates.stream()
        .filter(
            definition ->
                definition.name().equals(scenario.name())
                    && definition.target().equals(scenario.target()))
        .findFirst()
        .orElseThrow(
            () ->
                new UsageException(
                    "The scenario \""
                        + scenario.label()
                        + "\" no longer exists. Run the search again."))
        .with(options);
  }
}
