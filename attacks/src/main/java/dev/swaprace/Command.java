package dev.swaprace;

import dev.swaprace.internal.driver.Script;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.Target;
import dev.swaprace.internal.targets.Targets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Name a program as a target. No shell is involved. In each argument {@code {root}} becomes the
 * root's path, {@code {outside}} that of {@link Sandbox#outside}, and {@code {here}} the caller's
 * directory.
 */
public final class Command {
  /** Make the target of a command that is a server's client. */
  interface Served {
    Target target(Targets targets, Options scenario, Options all);
  }

  private final List<String> arguments;
  private final Options options;
  private final @Nullable Served served;

  /** Tells of what its server is given. */
  private final Consumer<Script> server;

  private Command(List<String> arguments, Options options) {
    this(arguments, options, null, script -> {});
  }

  private Command(
      List<String> arguments, Options options, @Nullable Served served, Consumer<Script> server) {
    this.served = served;
    this.server = server;
    this.arguments = arguments;
    this.options = options;
  }

  public static Command of(String... programAndArguments) {
    return new Command(List.of(programAndArguments), Options.none());
  }

  /**
   * Run {@code Class} or {@code Class#method} in a worker JVM, with the {@code class-path} option.
   */
  public static Command java(String method, String... arguments) {
    return new Command(List.of(arguments), Options.none().with(Option.JAVA, method));
  }

  public Command env(String name, String value) {
    return with(Option.ENV, name + "=" + value);
  }

  public Command cwd(String directory) {
    return with(Option.CWD, directory);
  }

  public Command expectExit(int code) {
    return with(Option.EXPECT_EXIT, Integer.toString(code));
  }

  /** Feed a file to the command in each run, with its placeholders expanded. */
  public Command stdin(Path file) {
    return with(Option.STDIN, file.toAbsolutePath().toString());
  }

  /** Feed text to the command in each run, with its placeholders expanded. */
  public Command stdinText(String text) {
    return with(Option.STDIN_TEXT, text);
  }

  private Command with(Option option, String value) {
    return new Command(arguments, options.with(option, value), served, server);
  }

  List<String> arguments() {
    return arguments;
  }

  boolean isProgram() {
    return served == null && !options.has(Option.JAVA);
  }

  Command servedBy(Served how, Consumer<Script> given) {
    return new Command(arguments, options, how, given);
  }

  /** Tell the search what this command, and any server of it, is given. */
  void tell(Script script) {
    script.starts(arguments, options);
    server.accept(script);
  }

  Target target(Targets targets, Options scenario) {
    Options all = scenario.overriddenBy(options);
    if (served != null) {
      return served.target(targets, scenario, all);
    }
    return options.has(Option.JAVA)
        ? targets.method(arguments, all)
        : targets.command(arguments, all);
  }
}
