package dev.swaprace.internal.cli;

import dev.swaprace.internal.options.Option;
import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.report.Report;
import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.internal.text.Text;
import dev.swaprace.model.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;

/** Race the five systems, and show one finding and the red/green table. */
final class DemoCommand implements Callable<Integer> {
  final CommandSpec spec;
  private final Terminal terminal;

  DemoCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this,
            "Race five real systems, vulnerable and fixed.",
            Set.of(Option.OUT, Option.CLASS_PATH, Option.SANDBOX_DIR)::contains,
            "swaprace demo [options]");
  }

  @Override
  public Integer call() {
    Options options = Syntax.options(spec);
    Plugins.load(options);
    Batch batch = new Batch(Plugins.fiveSystems(), options, terminal, false);
    Map<String, List<ScenarioReport>> systems = new LinkedHashMap<>();
    for (ScenarioReport scenario : batch.report.scenarios()) {
      systems
          .computeIfAbsent(scenario.name().split(":")[0], system -> new ArrayList<>())
          .add(scenario);
    }
    // The plainest one: harm done by the very call that the swap came before.
    ScenarioReport first =
        batch.report.scenarios().stream()
            .filter(
                scenario ->
                    scenario.verdict() == Verdict.RED && scenario.name().contains("parent swapped"))
            .findFirst()
            .orElse(batch.report.scenarios().get(0));
    terminal.out.println("One finding, as every red cell below has in the report:\n");
    terminal.out.println(
        Console.render(
            first.with(first.findings().stream().limit(1).toList(), first.reasons()), batch.json));
    terminal.out.println(
        "Each column is a version of a system. RED (n) has n failing findings, and - does not"
            + " apply.\n");
    systems
        .values()
        .forEach(scenarios -> terminal.out.println(Console.table(Report.of(scenarios))));
    batch.report.scenarios().stream()
        .filter(scenario -> batch.surprises.containsKey(scenario.label()))
        .forEach(scenario -> terminal.out.println(Console.render(scenario, batch.json)));
    terminal.out.println(
        "Reports: " + Text.printable(batch.json.resolveSibling("report.html").toString()));
    return Expectations.conclude(batch, terminal);
  }
}
