package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Say how to start a program. No shell is involved.
 *
 * @param program the path of the executable
 * @param shareTerminal whether it gets this process's standard streams; else its output is captured
 * @param confinement what holds it to its sandbox
 */
public record Launch(
    String program,
    List<String> arguments,
    Map<String, String> environment,
    String directory,
    boolean shareTerminal,
    Confinement confinement) {
  public Launch(
      String program,
      List<String> arguments,
      Map<String, String> environment,
      String directory,
      boolean shareTerminal) {
    this(program, arguments, environment, directory, shareTerminal, Confinement.NONE);
  }

  /** Give this process's environment, as it was before the launcher chose a UTF-8 locale. */
  public static Map<String, String> inheritedEnvironment() {
    Map<String, String> environment = environmentOf("/proc/self");
    String locale = environment.remove("SWAPRACE_LC_ALL");
    if (locale != null) {
      environment.compute("LC_ALL", (name, forced) -> locale.isEmpty() ? null : locale);
    }
    return environment;
  }

  /** Read what a process was started with, given its directory in {@code /proc}. */
  public static Map<String, String> environmentOf(String process) {
    Map<String, String> environment = new LinkedHashMap<>();
    for (String pair : Fs.text(process + "/environ").split("\0")) {
      int equals = pair.indexOf('=');
      if (equals > 0) {
        environment.put(pair.substring(0, equals), pair.substring(equals + 1));
      }
    }
    return environment;
  }

  public Launch with(Map<String, String> other) {
    return new Launch(program, arguments, other, directory, shareTerminal, confinement);
  }

  /** Find a program as a shell would, or refuse it. */
  public static String find(String name, Map<String, String> environment, String directory) {
    List<String> places =
        name.contains("/")
            ? List.of("")
            : List.of(environment.getOrDefault("PATH", "/usr/bin:/bin").split(":", -1));
    for (String place : places) {
      String path = place.isEmpty() ? name : place + "/" + name;
      String absolute = path.startsWith("/") ? path : Paths.join(directory, path);
      Stat stat = Fs.stat(absolute);
      if (stat.kind() == Kind.FILE && (stat.mode() & 0111) != 0) {
        return absolute;
      }
      if (stat.exists() && name.contains("/")) {
        throw new UsageException(
            name + " is not an executable file. Make it one, or put its interpreter first.");
      }
    }
    if (name.strip().matches("(?s).+\\s.+") && !name.matches("(?s)/\\S*\\s\\S*/.*")) {
      throw new UsageException(
          "No program is named \""
              + name.strip().split("\\s")[0]
              + " ...\": it looks like a whole command in one argument, and no shell splits it."
              + " Give each word as an argument of its own, or put sh -c before it.");
    }
    throw new UsageException(
        "The program "
            + name
            + (name.contains("/")
                ? " does not exist. Check its path."
                : " is not on the PATH. Install it, or give its path."));
  }
}
