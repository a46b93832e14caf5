package dev.swaprace.internal.cli;

import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Model.CommandSpec;

/** Print the script with which a shell completes Swaprace's commands and options. */
final class CompletionCommand implements Callable<Integer> {
  static final String NAME = "completion";

  final CommandSpec spec;
  private final Terminal terminal;

  CompletionCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this,
            "Print a script that completes commands and options in bash and zsh.",
            option -> false,
            "source <(swaprace completion)");
  }

  @Override
  public Integer call() {
    terminal.out.print(AutoComplete.bash("swaprace", spec.root().commandLine()));
    return Exit.GREEN;
  }
}
