package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.system.text.UsageException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Say how to start a server.
 *
 * @param greeting what it is sent once, before any request; or empty
 * @param piped whether it answers on its standard output
 */
public record ServerSpec(List<String> command, Options options, String greeting, boolean piped) {
  public ServerSpec {
    if (command.isEmpty() || command.get(0).isEmpty()) {
      throw new UsageException(
          "The server's command is empty. Name a program, then its arguments.");
    }
  }

  public static boolean namesPort(List<String> command, Options options) {
    return Stream.of(command, options.all(Option.ENV), options.all(Option.STDIN_TEXT))
        .flatMap(List::stream)
        .anyMatch(text -> text.contains(Lane.PORT));
  }

  boolean listens() {
    return namesPort(command, options.without(Option.STDIN_TEXT));
  }
}
