package dev.swaprace.internal.cli;

import static java.util.stream.Collectors.joining;

import dev.swaprace.Command;
import dev.swaprace.Scenario;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.explore.Fuzzer;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;

/** Search or fuzz one command, or one Java method. */
final class CheckCommand implements Callable<Integer> {
  final CommandSpec spec;
  private final Terminal terminal;
  private final boolean fuzz;

  CheckCommand(Terminal terminal, boolean fuzz) {
    this.terminal = terminal;
    this.fuzz = fuzz;
    String name = "swaprace " + (fuzz ? "fuzz" : "check");
    spec =
        Syntax.of(
            this,
            fuzz
                ? "Draw longer schedules, faults and fixtures, and shrink what does harm."
                : "Try every move before every call of a target.",
            option -> fuzz ? option != Option.SHARD : !Syntax.FUZZER.contains(option),
            name + " [options] -- COMMAND ARG...",
            "       " + name + " [options] --class-path CP --java CLASS[#METHOD] -- ARG...");
    Syntax.words(spec, "0..*", "ARG", "{root} becomes the root's path, and {here} this directory.");
    spec.parser().stopAtPositional(true);
  }

  @Override
  public Integer call() {
    Options options = Syntax.options(spec);
    List<String> words = Syntax.words(spec);
    if (!options.has(Option.JAVA) && words.isEmpty()) {
      throw new UsageException(
          "There is no target. Put a command after --, as in: swaprace check --fixture DIR -- rm"
              + " -rf '{root}/tree'");
    }
    if (!options.has(Option.JAVA) && options.has(Option.JVM_ARG)) {
      throw new UsageException(
          "The option --jvm-arg goes with --java. Put a command's own arguments after --.");
    }
    Plugins.load(options);
    if (!options.has(Option.JAVA)) {
      Plugins.requireWhole(options, true, terminal);
    }
    if (fuzz) {
      // Said first, so that it is known even if the run is interrupted.
      options = options.has(Option.SEED) ? options : options.with(Option.SEED, Fuzzer.newSeed());
      terminal.err.println("Fuzzing with --seed " + options.text(Option.SEED, "").strip());
    }
    Batch batch =
        new Batch(
            List.of(definition(words, options).with(Options.none())), options, terminal, fuzz);
    terminal.out.print(Console.render(batch.report, batch.json));
    return Exit.of(batch.report.verdict());
  }

  static ScenarioDefinition definition(List<String> words, Options options) {
    String[] arguments = words.toArray(new String[0]);
    Command target =
        options.has(Option.JAVA)
            ? Command.java(options.text(Option.JAVA, ""), arguments)
            : Command.of(arguments);

    return ScenarioDefinition.of(Scenario.of(name(words, options), box -> box.race(target)))
        .with(options)
        .from(new Origin(Origin.From.CHECK, "", 0, options.here(), words));
  }

  /**
   * The default name leaves directories out, so that ids do not depend on where things are
   * installed.
   */
  static String name(List<String> words, Options options) {
    return options.text(
        Option.NAME,
        Stream.concat(
                options.all(Option.JAVA).stream(),
                words.stream()
                    .map(
                        word ->
                            word.startsWith("/") || word.startsWith("{here}/")
                                ? Paths.leaf(word)
                                : word))
            .collect(joining(" ")));
  }
}
