package dev.swaprace;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.Target;
import dev.swaprace.internal.targets.Targets;
import java.nio.file.Path;
import java.util.List;

/**
 * Name a program as a target. No shell is involved. In each argument {@code {root}} becomes the
 * root's path, {@code {outside}} that of {@link Sandbox#outside}, and {@code {here}} the caller's
 * directory.
 */
public final class Command {
  private final List<String> arguments;
  private final Options options;

  private Command(List<String> arguments, Options options) {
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
    return new Command(arguments, options.with(Option.ENV, name + "=" + value));
  }

  public Command cwd(String directory) {
    return new Command(arguments, options.with(Option.CWD, directory));
  }

  public Command expectExit(int code) {
    return new Command(arguments, options.with(Option.EXPECT_EXIT, Integer.toString(code)));
  }

  /** Feed a file to the command in each run, with its placeholders expanded. */
  public Command stdin(Path file) {
    return new Command(arguments, options.with(Option.STDIN, file.toAbsolutePath().toString()));
  }

  /** Feed text to the command in each run, with its placeholders expanded. */
  public Command stdinText(String text) {
    return new Command(arguments, options.with(Option.STDIN_TEXT, text));
  }

  Target target(Targets targets, Options scenario) {
    Options all = scenario.overriddenBy(options);
    return options.has(Option.JAVA)
        ? targets.method(arguments, all)
        : targets.command(arguments, all);
  }
}
