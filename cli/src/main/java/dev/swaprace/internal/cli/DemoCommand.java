package dev.swaprace.internal.cli;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.system.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;

/** Race the five systems, and show a line for each and one finding. */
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
    Plugins.requireWhole(options, true, terminal);
    terminal.expectShortSearches();
    Batch batch = new Batch(Plugins.fiveSystems(), options, terminal, false);
    Map<String, List<ScenarioReport>> systems = new LinkedHashMap<>();
    for (ScenarioReport scenario : batch.report.scenarios()) {
      systems
          .computeIfAbsent(scenario.name().split(":")[0], system -> new ArrayList<>())
          .add(scenario);
    }
    ScenarioReport first =
        batch.report.scenarios().stream()
            .filter(DemoCommand::showsCheckSwapAndHarm)
            .findFirst()
            .orElse(batch.report.scenarios().get(0));
    terminal.out.println("Five systems, and the scenarios in which each version is red:\n");
    terminal.out.println(Console.versions(systems));
    terminal.out.println("One finding, from \"" + Text.printable(first.label()) + "\":\n");
    Console.causes(
            first.with(
                Cause.of(first).stream().limit(1).map(Cause::lead).toList(), first.reasons()),
            batch.json,
            false)
        .forEach(terminal.out::println);
    batch.report.scenarios().stream()
        .filter(scenario -> batch.surprises.containsKey(scenario.label()))
        .forEach(scenario -> terminal.out.println(Console.render(scenario, batch.json)));
    terminal.out.println(
        "Every scenario and finding: "
            + Text.printable(batch.json.resolveSibling("report.html").toString()));
    return Expectations.conclude(batch, terminal);
  }

  private static boolean showsCheckSwapAndHarm(ScenarioReport scenario) {
    return Cause.of(scenario).stream()
        .limit(1)
        .map(Cause::lead)
        .anyMatch(
            finding ->
                finding.example().timeline().stream()
                    .map(Example.Event::part)
                    .toList()
                    .equals(List.of(Example.Part.CHECK, Example.Part.MOVE, Example.Part.USE)));
  }
}
