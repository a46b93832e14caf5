package dev.swaprace.internal.cli;

import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.yaml.ScenarioFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;

/** Run scenario files, or the scenarios that a class path provides. */
final class RunCommand implements Callable<Integer> {
  final CommandSpec spec;
  private final Terminal terminal;

  RunCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this,
            "Run scenario files. An option given here overrides theirs.",
            option -> option != Option.NAME && option != Option.JAVA,
            "swaprace run [options] FILE-OR-DIR...",
            "       swaprace run [options] --class-path CP");
    Syntax.words(
        spec,
        "0..*",
        "FILE-OR-DIR",
        "A directory is searched with its subdirectories. With none, run each Scenario.Provider on"
            + " the class path.");
  }

  @Override
  public Integer call() {
    Options options = Syntax.options(spec);
    List<String> places = Syntax.words(spec);
    Plugins.load(options);
    Plugins.requireWhole(options, places.isEmpty(), terminal);
    List<ScenarioDefinition> definitions =
        places.isEmpty()
            ? Plugins.provided()
            : ScenarioFiles.read(
                places.stream().map(Path::of).toList(),
                options,
                note -> terminal.out.println("Note: " + Text.printable(note)));
    if (definitions.isEmpty()) {
      throw new UsageException(
          "There is no scenario to run. Name scenario files, or a --class-path that has a"
              + " Scenario.Provider.");
    }
    Batch batch = new Batch(definitions, options, terminal, false);
    terminal.out.print(Console.render(batch.report, batch.json));
    if (definitions.stream().allMatch(definition -> definition.expected().isEmpty())) {
      return Exit.of(batch.report.verdict());
    }
    return Expectations.conclude(batch, terminal);
  }
}
