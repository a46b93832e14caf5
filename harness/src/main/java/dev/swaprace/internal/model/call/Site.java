package dev.swaprace.internal.model.call;

import dev.swaprace.internal.system.text.Words;
import java.util.List;
import java.util.StringJoiner;

/**
 * Say where a call comes from.
 *
 * @param label a file and line, or for a command the operation, its flags and its spelling
 * @param frames the Java frames outside the JDK, innermost first; none for a command
 */
public record Site(String label, List<Frame> frames) {
  public static Site of(Request request, List<Frame> frames) {
    if (!frames.isEmpty()) {
      return new Site(frames.get(0).label(), frames);
    }
    StringJoiner flags = new StringJoiner("|", "(", ")").setEmptyValue("");
    for (Flag flag : request.flags()) {
      // Labels are part of ids, and those of release 3eff070 lack this flag.
      if (flag != Flag.NOREPLACE) {
        flags.add(Words.of(flag));
      }
    }
    Spelling spelling = request.paths().get(request.paths().size() - 1).spelling();
    return new Site(Words.of(request.operation()) + flags + ", " + Words.of(spelling), frames);
  }

  /** Tell this site from all others in one build of the target. */
  public String key() {
    return frames.isEmpty() ? label : frames.get(0).className() + " " + label;
  }
}
