package dev.swaprace.internal.command;

import dev.swaprace.internal.call.CallHandler;
import dev.swaprace.internal.options.Option;
import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.process.Input;
import dev.swaprace.internal.process.Launch;
import dev.swaprace.internal.process.ProcessInterceptor;
import dev.swaprace.internal.process.Sessions;
import dev.swaprace.internal.report.Language;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Target;
import dev.swaprace.internal.sandbox.Lane;
import dev.swaprace.internal.text.UsageException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Run a program under the process interceptor. */
public final class CommandTarget implements Target {
  private record Tested(Map<String, Language> languages) implements Lane.Kept {
    @Override
    public void close() {
      languages.clear();
    }
  }

  private final List<String> command;
  private final Options options;
  private Language language = Language.C;

  public CommandTarget(List<String> command, Options options) {
    if (command.isEmpty() || command.get(0).isEmpty()) {
      throw new UsageException("The command is empty. Name a program, then its arguments.");
    }
    this.command = command;
    this.options = options;
  }

  @Override
  public Language language() {
    return language;
  }

  @Override
  public Ending execute(Lane lane, CallHandler handler) {
    Sessions sessions = lane.workspace().sessions();
    Tested tested =
        lane.keep(
            Tested.class,
            Tested.class,
            () -> {
              ProcessInterceptor.selfTest(sessions);
              return new Tested(new HashMap<>());
            });
    Launch launch = Surroundings.launch(lane, options, command);
    language = tested.languages().computeIfAbsent(launch.program(), Languages::of);
    byte[] fed = Surroundings.input(lane, options);
    boolean watched = fed == null && handler.watchesInput();
    ProcessInterceptor.Exit exit;
    try (Input input =
        fed != null ? Input.of(fed) : watched ? Input.of(new byte[0]) : Input.none()) {
      exit =
          ProcessInterceptor.run(launch, input, handler, lane.atMost(options.timeout()), sessions);
      if (watched && input.wasRead()) {
        handler.inputRead();
      }
    }
    if (exit.timedOut()) {
      return Ending.timedOut(
          exit.lingered() ? "left a process running past the time-out" : "ran past the time-out",
          exit.output());
    }
    return Ending.exited(exit.code(), options.number(Option.EXPECT_EXIT, 0), exit.output());
  }
}
