package dev.swaprace.internal.targets.command;

import dev.swaprace.internal.intercept.process.Input;
import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.process.Sessions;
import dev.swaprace.internal.intercept.stack.NodeStack;
import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Target;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.system.text.UsageException;
import java.util.List;

/** Run a program under the process interceptor. */
public final class CommandTarget implements Target {

  private final List<String> command;
  private final Options options;
  private final Programs programs;
  private Language language = Language.C;

  public CommandTarget(List<String> command, Options options, Programs programs) {
    if (command.isEmpty() || command.get(0).isEmpty()) {
      throw new UsageException("The command is empty. Name a program, then its arguments.");
    }
    this.command = command;
    this.options = options;
    this.programs = programs;
  }

  @Override
  public Language language() {
    return language;
  }

  @Override
  public Ending execute(Lane lane, CallHandler handler) {
    Sessions sessions = lane.workspace().sessions();
    programs.requireInterceptor(sessions);
    Launch launch = Surroundings.launch(lane, options, command);
    language = programs.languageOf(launch.program());
    boolean reading = options.readsStacks() && !handler.equals(ProcessInterceptor.IGNORE);
    launch =
        reading && handler.allowsPreload()
            ? launch.with(
                NodeStack.preloaded(launch.environment(), lane.workspace().directory(), false))
            : launch;
    Stacks stacks = new Stacks(programs.binaries, reading, lane.layout().base());
    byte[] fed = Surroundings.input(lane, options);
    boolean watched = fed == null && handler.watchesInput();
    ProcessInterceptor.Exit exit;
    try (Input input =
        fed != null ? Input.of(fed) : watched ? Input.of(new byte[0]) : Input.none()) {
      exit =
          ProcessInterceptor.run(
              launch, input, handler, stacks, lane.atMost(options.timeout()), sessions);
      if (watched && input.wasRead()) {
        handler.inputRead();
      }
    }
    if (exit.timedOut()) {
      return Ending.timedOut(
          exit.lingered() ? "left a process running past the time-out" : "ran past the time-out",
          exit.output());
    }
    return Ending.exited(exit.code(), options.expectedExit(), exit.output());
  }
}
