package dev.swaprace;

import dev.swaprace.internal.driver.Script;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.server.Client;
import dev.swaprace.internal.targets.server.ServerSpec;
import java.util.List;

/**
 * Name a program that lives on from run to run, and whose calls are attacked while it serves a
 * request. It has the placeholders of a {@link Command}, and {@code {port}} for a free loopback
 * port. Pass what {@code serving} or {@code request} gives to {@link Sandbox#race(Command)}.
 */
public final class Server {
  /** Hold code that talks to the server's port on 127.0.0.1. It is not attacked. */
  @FunctionalInterface
  public interface PortClient {
    void ask(int port) throws Throwable;
  }

  private final List<String> command;
  private final Options options;
  private final String greeting;

  private Server(List<String> command, Options options, String greeting) {
    this.command = command;
    this.options = options;
    this.greeting = greeting;
  }

  public static Server of(String... programAndArguments) {
    return new Server(List.of(programAndArguments), Options.none(), "");
  }

  public Server env(String name, String value) {
    return new Server(command, options.with(Option.ENV, name + "=" + value), greeting);
  }

  public Server cwd(String directory) {
    return new Server(command, options.with(Option.CWD, directory), greeting);
  }

  /** Write text to its standard input once, before any request. */
  public Server greeting(String text) {
    return new Server(command, options, text);
  }

  /** Run a command as its client. */
  public Command serving(Command client) {
    if (!client.isProgram()) {
      throw new UsageException(
          "A server's client cannot be a worker JVM, or another server's client. Use Command.of, or"
              + " a lambda.");
    }
    return client.servedBy(
        (targets, scenario, all) ->
            targets.server(spec(scenario, false), targets.client(client.arguments(), all)),
        this::tell);
  }

  /** Run code as its client. */
  public Command serving(PortClient client) {
    return Command.of()
        .servedBy(
            (targets, scenario, all) ->
                targets.server(spec(scenario, false), Client.code(client::ask, all)),
            this::tell);
  }

  /**
   * Write text to its standard input, and wait for the answer, which is the outcome's output. Each
   * line of JSON-RPC waits for the reply with its id, and an error counts as the exit code 1.
   */
  public Command request(String text) {
    return Command.of()
        .servedBy(
            (targets, scenario, all) ->
                targets.server(spec(scenario, true), Client.request(text, all)),
            script -> {
              tell(script);
              script.starts(List.of(), Options.none().with(Option.STDIN_TEXT, text));
            });
  }

  private void tell(Script script) {
    script.starts(command, options.with(Option.STDIN_TEXT, greeting));
  }

  private ServerSpec spec(Options scenario, boolean asked) {
    return new ServerSpec(
        command,
        scenario.overriddenBy(options).without(Option.STDIN, Option.STDIN_TEXT),
        greeting,
        asked || !greeting.isEmpty());
  }
}
