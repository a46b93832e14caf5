package dev.swaprace.internal.cli;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.text.UsageException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Build a command's syntax from the table of options, and read back what the user gave. */
final class Syntax {
  static final Set<Option> FUZZER = Set.of(Option.SEED, Option.RUNS, Option.FEEDBACK);

  private Syntax() {}

  static CommandSpec of(
      Callable<Integer> command, String description, Predicate<Option> takes, String... synopsis) {
    return of(command, description, takes, Map.of(), synopsis);
  }

  /** Take other help for the options that mean something else to this command. */
  static CommandSpec of(
      Callable<Integer> command,
      String description,
      Predicate<Option> takes,
      Map<Option, String> help,
      String... synopsis) {
    CommandSpec spec = CommandSpec.wrapWithoutInspection(command);
    spec.usageMessage()
        .description(description)
        .customSynopsis(synopsis)
        .sortOptions(false)
        .width(100)
        .longOptionsMaxWidth(28);
    for (Option option : Option.values()) {
      if (takes.test(option)) {
        OptionSpec.Builder builder =
            OptionSpec.builder("--" + option.key())
                .description(help.getOrDefault(option, option.help));
        spec.addOption(
            (option.parameter.isEmpty()
                    ? builder.type(boolean.class)
                    : builder
                        .type(List.class)
                        .auxiliaryTypes(String.class)
                        .arity("1")
                        .paramLabel(option.parameter)
                        .hideParamSyntax(true))
                .build());
      }
    }
    spec.parser().separator("=");
    return spec;
  }

  static OptionSpec repeatable(String name, String label, String help) {
    return OptionSpec.builder(name)
        .type(List.class)
        .auxiliaryTypes(String.class)
        .arity("1")
        .paramLabel(label)
        .hideParamSyntax(true)
        .description(help)
        .build();
  }

  static OptionSpec flag(String name, String help) {
    return OptionSpec.builder(name).type(boolean.class).description(help).build();
  }

  /** Take a switch out of some options, and say whether it is on. */
  static boolean take(Map<String, List<String>> given, String name) {
    List<String> values = given.remove(name);
    return values != null
        && !values.isEmpty()
        && Options.truth(name, values.get(values.size() - 1));
  }

  static void words(CommandSpec spec, String arity, String label, String description) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .index("0..*")
            .arity(arity)
            .type(List.class)
            .auxiliaryTypes(String.class)
            .paramLabel(label)
            .description(description)
            .build());
  }

  static List<String> words(CommandSpec spec) {
    return List.copyOf(spec.positionalParameters().get(0).originalStringValues());
  }

  /** Read the options that were given, but for those that the command reads itself. */
  static Options options(CommandSpec spec, String... own) {
    if (Stream.of(Option.STDIN, Option.STDIN_TEXT)
        .allMatch(
            input -> spec.commandLine().getParseResult().hasMatchedOption("--" + input.key()))) {
      throw new UsageException("A target has one input. Give either --stdin or --stdin-text.");
    }
    Map<String, List<String>> given = given(spec);
    given.keySet().removeAll(List.of(own));
    return Options.of(given, Options.none().here());
  }

  /** Map each option that was given to its values. A number is for the command itself to read. */
  static Map<String, List<String>> given(CommandSpec spec) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    for (OptionSpec given : spec.commandLine().getParseResult().matchedOptionsSet()) {
      if (given.type() != int.class) {
        values.put(
            given.longestName().substring(2),
            given.type() == boolean.class
                ? List.of(String.valueOf(given.<Boolean>getValue()))
                : given.<List<String>>getValue());
      }
    }
    return values;
  }
}
