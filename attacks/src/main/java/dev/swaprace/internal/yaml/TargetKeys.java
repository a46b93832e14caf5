package dev.swaprace.internal.yaml;

import static java.util.stream.Collectors.joining;

import dev.swaprace.Command;
import dev.swaprace.Server;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.targets.server.ServerSpec;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hold what a scenario runs, as its keys name it.
 *
 * @param arguments all its words, for the report
 * @param server the one that it is a client of
 */
record TargetKeys(Command command, List<String> arguments, @Nullable Server server) {
  static final List<String> KEYS = List.of("command", "args", "server", "greeting", "request");

  /** Read them, given ways to read a value's text and a value that is a command. */
  static TargetKeys read(
      Value document,
      Map<String, Value> keys,
      Options options,
      Function<Value, String> text,
      Function<Value, List<String>> words) {
    Value server = keys.get("server");
    Value program = keys.get("command");
    Value args = keys.get("args");
    if (server == null) {
      for (String key : List.of("greeting", "request")) {
        refuse(
            keys.get(key),
            "The key "
                + key
                + " goes with server. Name the server, or feed a command with stdin-text.");
      }
      if ((program != null) == options.has(Option.JAVA)) {
        throw document.mistake(
            "A scenario needs either \"command\" or \"java\". Give exactly one.");
      }
    } else {
      refuse(
          keys.get("java"),
          "A server is a command. Start the JVM in its list, as in [java, -cp, app.jar, Main].");
    }
    if (!options.has(Option.JAVA)) {
      refuse(args, "The key args goes with java. Put a command's arguments in its own list.");
    }
    List<String> arguments =
        program != null
            ? words.apply(program)
            : args != null ? args.items().stream().map(text).toList() : List.of();
    String[] array = arguments.toArray(new String[0]);
    if (server == null) {
      return new TargetKeys(
          program != null ? Command.of(array) : Command.java(options.text(Option.JAVA, ""), array),
          arguments,
          null);
    }

    Value request = keys.get("request");
    if ((program == null) == (request == null)) {
      throw server.mistake(
          "A server needs either a \"command\" as its client, or a \"request\" for its standard"
              + " input. Give exactly one.");
    }
    List<String> start = words.apply(server);
    if (ServerSpec.namesPort(arguments, Options.none()) && !ServerSpec.namesPort(start, options)) {
      throw server.mistake(
          "The command uses {port}, but the server is given none. Put \"{port}\" in the server's"
              + " list, or in env.");
    }
    Server living =
        Server.of(start.toArray(new String[0])).greeting(lines(keys.get("greeting"), text));
    if (request == null) {
      return new TargetKeys(
          living.serving(Command.of(array)),
          Stream.concat(start.stream(), arguments.stream()).toList(),
          living);
    }
    for (String key : List.of("stdin", "stdin-text")) {
      refuse(
          keys.get(key),
          "The server's input is its greeting and its request. Move this text into one of them.");
    }
    String asked = lines(request, text);
    refuse(
        asked.isBlank() ? request : null,
        "The request is empty. Give the text that the server is to read in each run.");
    return new TargetKeys(
        living.request(asked), Stream.concat(start.stream(), Stream.of(asked)).toList(), null);
  }

  private static void refuse(@Nullable Value value, String why) {
    if (value != null) {
      throw value.mistake(why);
    }
  }

  /** Read a text, or a list of its lines. */
  private static String lines(@Nullable Value value, Function<Value, String> text) {
    return value == null ? "" : value.items().stream().map(text).collect(joining("\n"));
  }

  /** Give a step before or after the race. One that names the port is the server's client too. */
  Command step(List<String> words) {
    Command step = Command.of(words.toArray(new String[0])).expectExit(0);
    return server != null && ServerSpec.namesPort(words, Options.none())
        ? server.serving(step)
        : step;
  }
}
