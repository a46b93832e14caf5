package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.system.linux.Fs;
import java.util.List;

/** Read what {@code /proc/PID/stat} says of a process. Each field is empty if it has gone. */
record ProcessState(String state, String parent, String session, String threads, String started) {
  static ProcessState of(int process) {
    String stat = Fs.text("/proc/" + process + "/stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ");
    return fields.length > 19
        ? new ProcessState(fields[0], fields[1], fields[3], fields[17], fields[19])
        : new ProcessState("", "", "", "", "");
  }

  static List<Integer> everyProcess() {
    return Fs.names("/proc").stream()
        .filter(name -> Character.isDigit(name.charAt(0)))
        .map(Integer::valueOf)
        .toList();
  }

  /** A zombie with several threads has lost only its first. */
  boolean isDead() {
    return state.equals("Z") && threads.equals("1");
  }
}
