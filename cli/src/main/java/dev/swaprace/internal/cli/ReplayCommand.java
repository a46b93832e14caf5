package dev.swaprace.internal.cli;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.render.Heading;
import dev.swaprace.internal.render.Replay;
import dev.swaprace.internal.search.ScenarioDefinition;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.stored.StoredReports;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.yaml.ScenarioFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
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
  private final Set<String> announced = new HashSet<>();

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
    Report stored = StoredReports.load(json);
    for (ScenarioReport original : stored.scenarios()) {
      List<Finding> chosen =
          words.size() == 2
              ? StoredReports.named(original, words.get(1))
              : original.findings().stream()
                  .filter(finding -> finding.fails(original.coverage().failOn()))
                  .toList();
      if (chosen.isEmpty()) {
        continue;
      }
      requireReplayable(original.origin(), chosen.get(0), json);
      ScenarioReport scenario = located(stored, original);
      if (scenario.origin().from() == Origin.From.TEST) {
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
      terminal.out.println(
          Heading.of(report).text() + " over " + Text.count(replays.size(), "replayed finding"));
    }
    terminal.out.print(Console.next(Heading.of(report)));
    return Exit.of(report.verdict());
  }

  private static void requireReplayable(Origin origin, Finding finding, Path json) {
    if (origin.from() == Origin.From.JUNIT) {
      throw new UsageException(
          "The finding "
              + finding.id()
              + " comes from a test. Replay it with: "
              + Replay.ofTest(origin, finding.id() + "@" + json.toAbsolutePath().normalize()));
    }
    if (origin.from() == Origin.From.AUDIT) {
      throw new UsageException(
          "The finding "
              + finding.id()
              + " comes from an audit, which makes no moves. Confirm it with \"swaprace check\" or"
              + " a race test.");
    }
  }

  /**
   * Say which copy of the project runs, unless it is the one that both the caller and the report
   * mean.
   */
  private ScenarioReport located(Report report, ScenarioReport original) {
    String caller = Options.none().here();
    ScenarioReport scenario = Relocation.of(report, original, caller).apply(original);
    String made = original.origin().here();
    String now = scenario.origin().here();
    if (!(now.equals(made) && now.equals(caller)) && announced.add(now)) {
      terminal.error(
          "Replaying in "
              + now
              + (now.equals(made)
                  ? ", where the report was made."
                  : ". The report was made in " + made + "."));
    }
    return scenario;
  }

  private ScenarioDefinition definition(ScenarioReport scenario, Finding finding) {
    Origin origin = scenario.origin();
    Options options =
        Options.of(scenario.options(), origin.here()).overriddenBy(Syntax.options(spec));
    options = options.with(Option.FAIL_ON, finding.failingReplay(options.failOn()).text());
    Plugins.load(options);
    List<ScenarioDefinition> candidates =
        switch (origin.from()) {
          case CHECK ->
              List.of(
                  CheckCommand.definition(
                      origin.arguments(), options.with(Option.NAME, scenario.name())));
          case FILE -> ScenarioFiles.read(List.of(Path.of(origin.source())), options);
          default ->
              Stream.concat(Plugins.provided().stream(), Plugins.fiveSystems().stream()).toList();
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
