package dev.swaprace.internal.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tell a process from every other, also from a later one with its number. */
public record ProcessId(String number, String started) {
  private static final int STATE = 0;
  private static final int PARENT = 1;
  private static final int STARTED = 19;

  public static ProcessId current() {
    String stat = read("self", "stat");
    return new ProcessId(
        stat.isEmpty() ? "0" : stat.substring(0, stat.indexOf(' ')), field("self", STARTED));
  }

  /** Find the nearest JVM above this process, or else this process. */
  public ProcessId javaAncestor() {
    for (String above = field(number, PARENT); !above.equals("0"); above = field(above, PARENT)) {
      if (read(above, "comm").equals("java\n")) {
        return new ProcessId(above, field(above, STARTED));
      }
    }
    return this;
  }

  public boolean isAlive() {
    return !started.equals("0")
        && field(number, STARTED).equals(started)
        && !field(number, STATE).equals("Z");
  }

  public String label() {
    return number + "-" + started;
  }

  /** Read a field of {@code stat}, counted from the state; "0" if the process has gone. */
  private static String field(String process, int index) {
    String stat = read(process, "stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ");
    return fields.length > STARTED ? fields[index] : "0";
  }

  private static String read(String process, String name) {
    try {
      return Files.readString(Path.of("/proc", process, name), ISO_8859_1);
    } catch (IOException gone) {
      return "";
    }
  }
}
