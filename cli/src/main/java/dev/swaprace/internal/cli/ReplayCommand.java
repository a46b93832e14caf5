package dev.swaprace.internal.cli;

import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Given;
import dev.swaprace.internal.model.secret.Mask;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.render.Heading;
import dev.swaprace.internal.render.Replay;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.stored.StoredReports;
import dev.swaprace.internal.system.json.Records;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.yaml.ScenarioFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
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
  private final Set<String> announced = new HashSet<>();

  ReplayCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this,
            "Run a finding's schedule again. This runs the command that the report names.",
            Set.of(Option.SANDBOX_DIR, Option.TIMEOUT, Option.ENV, Option.STDIN, Option.STDIN_TEXT)
                ::contains,
            Map.of(
                Option.ENV,
                "Give a value that the report withholds. Default: the variable of this"
                    + " environment.",
                Option.STDIN,
                "Give the input that the report withholds. Default: Swaprace's own."),
            "swaprace replay REPORT.json [FINDING-ID]");
    spec.addOption(
        OptionSpec.builder("--times")
            .type(int.class)
            .defaultValue("1")
            .paramLabel("N")
            .description("Run it so many times, and count how often the harm comes back.")
            .build());
    spec.addOption(TestCommand.unconfined());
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
    WithheldValues withheld = new WithheldValues(Syntax.options(spec, "unconfined"), terminal);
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
        ofTests(scenario, chosen, withheld, times).forEach(result -> replays.add(() -> result));
        continue;
      }
      ScenarioDefinition definition = definition(scenario, original.origin(), withheld);
      for (Finding finding : chosen) {
        Options options = definition.options();
        replays.add(
            () ->
                Search.replay(
                    definition.with(
                        options.with(
                            Option.FAIL_ON, finding.failingReplay(options.failOn()).text())),
                    finding,
                    times));
      }
    }
    if (replays.isEmpty()) {
      throw new UsageException(
          json
              + (words.size() == 2
                  ? " has no finding " + words.get(1) + ". Copy an id from the report."
                  : " has no finding that fails it. To replay a warning, name its id."));
    }
    Report report =
        Withholding.from(
            Report.of(replays.stream().map(Supplier::get).toList()).madeBy(stored.madeBy()),
            new Given().typed(terminal.command));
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

  /** Give the options of this command but for the input, which is read once for all. */
  private Options overriding() {
    return Syntax.options(spec, "unconfined").without(Option.STDIN, Option.STDIN_TEXT);
  }

  private List<ScenarioReport> ofTests(
      ScenarioReport scenario, List<Finding> findings, WithheldValues withheld, int times)
      throws InterruptedException {
    Map<String, List<String>> options = withheld.options(scenario, Options.none());
    List<String> command = withheld.words(scenario.origin().arguments(), options);
    List<Finding> whole =
        findings.stream()
            .map(
                finding ->
                    Records.change(
                        finding,
                        (owner, key, value) ->
                            owner == Example.Test.class && key.equals("id")
                                ? withheld.words(List.of((String) value), options).get(0)
                                : null))
            .toList();
    withheld.requireAll();
    ScenarioReport restored =
        Records.change(
            scenario,
            (owner, key, value) ->
                key.equals("options") ? options : key.equals("arguments") ? command : null);
    return TestCommand.replay(
        restored,
        whole,
        overriding().without(Option.ENV),
        Boolean.TRUE.equals(spec.findOption("--unconfined").getValue()),
        times);
  }

  /** Take the scenario as it runs here, and its origin as it was. */
  private ScenarioDefinition definition(
      ScenarioReport scenario, Origin made, WithheldValues withheld) {
    Origin origin = scenario.origin();
    ScenarioDefinition known = origin.from() == Origin.From.CHECK ? null : find(scenario);
    Map<String, List<String>> whole =
        withheld.options(scenario, known == null ? Options.none() : known.options());
    List<String> words = known == null ? withheld.words(origin.arguments(), whole) : List.of();
    withheld.requireAll();
    Options options = Options.of(whole, origin.here()).overriddenBy(overriding());
    Plugins.load(options);
    if (known != null) {
      return known.with(options);
    }
    // The ids come from the name as it was typed.
    String name =
        Mask.isIn(scenario.name())
            ? CheckCommand.name(withheld.words(made.arguments(), whole), options)
            : scenario.name();
    return CheckCommand.definition(words, options.with(Option.NAME, name)).with(options);
  }

  private ScenarioDefinition find(ScenarioReport scenario) {
    Origin origin = scenario.origin();
    Options options = Options.of(scenario.options(), origin.here());
    Plugins.load(options);
    List<ScenarioDefinition> candidates =
        origin.from() == Origin.From.FILE
            ? ScenarioFiles.read(List.of(Path.of(origin.source())), options, note -> {})
            : Stream.concat(Plugins.provided().stream(), Plugins.fiveSystems().stream()).toList();
    return candidates.stream()
        .filter(
            definition ->
                Mask.fits(scenario.name(), definition.name())
                    && Mask.fits(scenario.target(), definition.target()))
        .findFirst()
        .orElseThrow(
            () ->
                new UsageException(
                    "The scenario \""
                        + scenario.label()
                        + "\" no longer exists. Run the search again."));
  }
}
