package dev.swaprace.internal.targets.suite;

import java.util.Set;

/**
 * Say how a test reaches a line. Callers that reach it in the same way stand for each other.
 *
 * @param found what lay at the call's path, or nothing
 * @param before the call that came just before it on the same path, or nothing
 * @param guards the lines that have looked for a link on its path or listed its directory, and one
 *     whose read of the file it repeats
 * @param own whether it works on a temp file that its episode has made
 */
public record Way(String call, String found, String before, Set<String> guards, boolean own) {
  /** Leave out what is chance in a stress test, where other threads work on the same path. */
  public Way underStress() {
    return new Way(call, "", "", guards, own);
  }
}
