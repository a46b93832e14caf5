package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.process.Resident;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.command.CommandTarget;
import dev.swaprace.internal.targets.command.Programs;
import java.util.List;
import java.util.function.Consumer;

/** Ask a server for one piece of work. */
public interface Client {
  /** Hold code that talks to a port. */
  interface Code {
    void run(int port) throws Throwable;
  }

  /** Ask once, given a way to say why the run proves nothing. */
  Ending ask(Resident server, int port, Lane lane, Consumer<String> gap);

  /** Run a command, which is not attacked and so gets another temp directory than the server. */
  static Client command(List<String> command, Options options, Programs programs) {
    return (server, port, lane, gap) -> {
      if (ServerSpec.namesPort(command, options)) {
        requirePort(port);
      }
      Options apart =
          options
              .with(Option.ENV, "TMPDIR=" + lane.layout().runtime())
              .with(Option.ENV, "no_proxy=127.0.0.1,localhost");
      ServerCalls own = new ServerCalls(ProcessInterceptor.IGNORE, lane.layout(), 0);
      Ending ending =
          new CommandTarget(command, apart.with(Option.NO_STACKS, "true"), programs)
              .execute(lane, own);
      if (own.firstUse() != null) {
        gap.accept(
            "The server's client works in the root itself ("
                + own.firstUse()
                + "), which would be blamed on the server. Keep its files elsewhere, or move that"
                + " step to before or after.");
      }
      return ending;
    };
  }

  private static void requirePort(int port) {
    if (port == 0) {
      throw new UsageException(
          "The client needs a port, but the server is given none. Put {port} in the server's"
              + " arguments, or in its environment.");
    }
  }

  /** Run code on this thread. At the time-out the server is killed, which ends a wait for it. */
  static Client code(Code code, Options options) {
    return (server, port, lane, gap) -> {
      requirePort(port);
      Alarm alarm = new Alarm(lane, options.timeout(), server::stop);
      Ending ending = Ending.exited(0, 0, "");
      try (alarm) {
        code.run(port);
      } catch (Throwable e) {
        ending = Ending.threw(e, Text.summary(e), options.expectedExit() == Options.ANY_EXIT, "");
      }
      return alarm.rang() ? Ending.timedOut("ran past the time-out", "") : ending;
    };
  }

  /** Write to the server's standard input. A reply that is an error counts as the exit code 1. */
  static Client request(String text, Options options) {
    if (text.isBlank()) {
      throw new UsageException(
          "The request is empty. Give the text that the server is to read in each run.");
    }
    return (server, port, lane, gap) -> {
      Dialogue dialogue =
          new Dialogue(server, System.nanoTime() + lane.atMost(options.timeout()).toNanos());
      if (!dialogue.say(lane.expand(text, options.here()), true)) {
        return Ending.timedOut(
            "got no answer from the server within the time-out", dialogue.heard());
      }
      Ending ending =
          Ending.exited(dialogue.wasRefused() ? 1 : 0, options.expectedExit(), dialogue.heard());
      return new Ending(
          ending.status(),
          ending.exitCode(),
          null,
          dialogue.wasRefused() ? "was answered with an error" : "was answered",
          ending.output());
    };
  }
}
