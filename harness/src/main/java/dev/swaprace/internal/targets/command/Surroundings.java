package dev.swaprace.internal.targets.command;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Give a program a fresh working directory, HOME and TMPDIR, since a warm cache hides the code
 * under test.
 */
public final class Surroundings {
  private static final Map<String, String> INHERITED = Launch.inheritedEnvironment();

  private Surroundings() {}

  /** Expand the placeholders of a command, and find its program. */
  public static Launch launch(Lane lane, Options options, List<String> command) {
    lane.prepareSurroundings();
    Layout layout = lane.layout();
    String given = lane.expand(options.text(Option.CWD, lane.workingDirectory()), options.here());
    String directory = options.absolute(given);
    if (!Paths.within(directory, layout.base()) && !Fs.stat(directory).isDirectory()) {
      throw new UsageException(
          "The working directory " + directory + " does not exist. Name one that does, or {root}.");
    }
    Map<String, String> environment = new LinkedHashMap<>(INHERITED);
    environment.remove("OLDPWD");
    environment.putAll(
        Map.of(
            "PWD",
            directory,
            "HOME",
            layout.home(),
            "TMPDIR",
            layout.tmp(),
            "XDG_RUNTIME_DIR",
            layout.runtime(),
            "XDG_CACHE_HOME",
            layout.home() + "/.cache",
            "XDG_CONFIG_HOME",
            layout.home() + "/.config",
            "XDG_DATA_HOME",
            layout.home() + "/.local/share",
            "XDG_STATE_HOME",
            layout.home() + "/.local/state"));
    for (Options.Variable variable : options.environment()) {
      environment.put(variable.name(), lane.expand(variable.value(), options.here()));
    }
    List<String> arguments = new ArrayList<>();
    for (String argument : command) {
      arguments.add(lane.expand(argument, options.here()));
    }
    String name = arguments.get(0);
    String start =
        options.has(Option.CWD)
                && (Paths.within(directory, layout.base())
                    ? !Fs.stat(options.absolute(name)).exists()
                    : Fs.stat(directory + "/" + name).exists())
            ? directory
            : options.here();
    // A program in the sandbox may be under attack, and whether it starts is part of the run.
    String program =
        Paths.within(name, layout.base())
            ? name
            : name.contains("/") && !name.startsWith("/") && Paths.within(start, layout.base())
                ? Paths.join(start, name)
                : Launch.find(name, environment, start);
    if (name.contains("/")) {
      arguments.set(0, program);
    }
    return new Launch(program, arguments, environment, directory, false, lane.boundary());
  }

  /**
   * Give what the options feed to a target, with its placeholders expanded; or null for nothing.
   */
  public static byte @Nullable [] input(Lane lane, Options options) {
    String text =
        options.has(Option.STDIN_TEXT) ? options.text(Option.STDIN_TEXT, "") : inputFile(options);
    return text == null ? null : Bytes.encode(lane.expand(text, options.here()));
  }

  private static @Nullable String inputFile(Options options) {
    String path = options.path(Option.STDIN);
    if (path == null) {
      return null;
    }
    Stat stat = Fs.stat(path);
    boolean fits =
        (stat.kind() == Kind.FILE && stat.size() <= Fixture.MAX_BYTES) || path.equals("/dev/null");
    byte[] content = fits ? Fs.content(Resolver.realPath(path)) : null;
    if (content == null) {
      throw new UsageException(
          "The input "
              + options.text(Option.STDIN, "")
              + (stat.exists()
                  ? " is not a file that you can read, of at most "
                      + (Fixture.MAX_BYTES >> 20)
                      + " MiB"
                  : " does not exist")
              + ". Give the option stdin such a file, or use stdin-text.");
    }
    return Bytes.decode(content);
  }
}
