package dev.swaprace.internal.cli;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.text.UsageException;
import java.util.List;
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
            OptionSpec.builder("--" + option.key()).description(option.help);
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

  static Options options(CommandSpec spec) {
    Options options = Options.none();
    if (Stream.of(Option.STDIN, Option.STDIN_TEXT)
        .allMatch(
            input -> spec.commandLine().getParseResult().hasMatchedOption("--" + input.key()))) {
      throw new UsageException("A target has one input. Give either --stdin or --stdin-text.");
    }
    for (OptionSpec given : spec.commandLine().getParseResult().matchedOptionsSet()) {
      if (given.type() == int.class) {
        continue;
      }
      for (String value :
          given.type() == boolean.class
              ? List.of(String.valueOf(given.<Boolean>getValue()))
              : given.<List<String>>getValue()) {
        options = options.with(given.longestName().substring(2), value);
      }
    }
    return options;
  }
}
