package dev.swaprace.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.model.report.Machine;
import dev.swaprace.internal.run.Trouble;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Choose the command, and turn whatever goes wrong into one line and an exit code. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Terminal terminal = new Terminal(arguments);
    int code;
    try {
      code = run(withoutHelpCommand(arguments), terminal);
    } catch (UsageException e) {
      terminal.error(String.valueOf(e.getMessage()));
      code = Exit.USAGE;
    } catch (InvalidPathException e) {
      terminal.error(
          "The path "
              + e.getInput()
              + " cannot be used ("
              + e.getReason()
              + "). Rename it, or use a UTF-8 locale.");
      code = Exit.USAGE;
    } catch (CancellationException interrupted) {
      terminal.clearProgress();
      return;
    } catch (Throwable e) {
      // The JVM's own code for a crash is 1, which would read as red.
      terminal.error(
          Trouble.describe(e)
              + (e.getStackTrace().length > 0
                      && !(e instanceof OutOfMemoryError || e instanceof SystemException)
                  ? " It happened at " + e.getStackTrace()[0] + "."
                  : ""));
      code = Exit.INCONCLUSIVE;
    }
    System.exit(code);
  }

  /** Read "help COMMAND" as "COMMAND --help". */
  private static String[] withoutHelpCommand(String[] arguments) {
    if (arguments.length == 0 || !arguments[0].equals("help")) {
      return arguments;
    }
    return arguments.length == 1 || arguments[1].equals("help")
        ? new String[] {"--help"}
        : new String[] {arguments[1], "--help"};
  }

  /** Each is built only when it is needed, to start sooner. */
  private static Map<String, Supplier<Object>> commands(Terminal terminal) {
    Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
    commands.put("demo", () -> new DemoCommand(terminal).spec);
    commands.put("test", () -> new TestCommand(terminal).spec);
    commands.put("accept", () -> new AcceptCommand(terminal).spec);
    commands.put("check", () -> new CheckCommand(terminal, false).spec);
    commands.put("run", () -> new RunCommand(terminal).spec);
    commands.put("fuzz", () -> new CheckCommand(terminal, true).spec);
    commands.put("replay", () -> new ReplayCommand(terminal).spec);
    commands.put("audit", () -> new AuditCommand(terminal).spec);
    commands.put("report", () -> new ReportCommand(terminal).spec);
    commands.put("compare", () -> new CompareCommand(terminal).spec);
    commands.put("migrate", () -> new MigrateCommand(terminal).spec);
    commands.put("doctor", () -> new DoctorCommand(terminal).spec);
    commands.put(CompletionCommand.NAME, () -> new CompletionCommand(terminal).spec);
    return commands;
  }

  private static int run(String[] arguments, Terminal terminal) throws Exception {
    CommandSpec top = CommandSpec.create().name("swaprace");
    top.usageMessage()
        .description("Find file-system races by making them happen.")
        .synopsisSubcommandLabel("COMMAND")
        .footer(
            "%nExit codes: 0 green, 1 red, 2 bad usage or unsupported system, 3 inconclusive.%nRun"
                + " \"swaprace help COMMAND\" for a command's options.");
    top.addOption(
        CommandLine.Model.OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Show the version.")
            .build());
    top.addOption(Syntax.flag("--prefix", "Show the directory in which Swaprace is installed."));
    Map<String, Supplier<Object>> commands = commands(terminal);
    String first = arguments.length == 0 ? "" : arguments[0];
    if (!first.isEmpty() && !first.startsWith("-") && !commands.containsKey(first)) {
      throw Words.unknown("command", first, commands.keySet());
    }
    CommandLine line = new CommandLine(withHelp(top));
    commands.forEach(
        (name, command) -> {
          if (name.equals(first)
              || !commands.containsKey(first)
              || first.equals(CompletionCommand.NAME)) {
            CommandLine sub = new CommandLine(command.get());
            withHelp(sub.getCommandSpec());
            line.addSubcommand(name, sub);
          }
        });
    line.setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setOut(new PrintWriter(terminal.out, true, UTF_8));
    CommandLine.ParseResult parsed = parse(line, arguments);
    if (parsed.isVersionHelpRequested()) {
      terminal.out.println("swaprace " + Machine.current().swaprace());
      return Exit.GREEN;
    }
    if (parsed.hasMatchedOption("--prefix")) {
      terminal.out.println(Installation.directory());
      return Exit.GREEN;
    }
    if (CommandLine.printHelpIfRequested(parsed)) {
      return Exit.GREEN;
    }
    if (!parsed.hasSubcommand()) {
      line.usage(terminal.err);
      return Exit.USAGE;
    }
    return (Integer) ((Callable<?>) parsed.subcommand().commandSpec().userObject()).call();
  }

  private static CommandSpec withHelp(CommandSpec spec) {
    return spec.findOption("--help") != null
        ? spec
        : spec.addOption(
            CommandLine.Model.OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
  }

  private static CommandLine.ParseResult parse(CommandLine line, String[] arguments) {
    try {
      return line.parseArgs(arguments);
    } catch (CommandLine.ParameterException e) {
      CommandSpec spec = e.getCommandLine().getCommandSpec();
      if (e instanceof CommandLine.UnmatchedArgumentException unmatched
          && unmatched.isUnknownOption()) {
        String word = unmatched.getUnmatched().get(0);
        throw new UsageException(
            "Unknown option "
                + word
                + ". The nearest is "
                + Words.nearest(word, spec.optionsMap().keySet())
                + "; see \""
                + spec.qualifiedName()
                + " --help\".",
            e);
      }
      throw new UsageException(
          e.getMessage() + ". See \"" + spec.qualifiedName() + " --help\".", e);
    }
  }
}
