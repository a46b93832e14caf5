package dev.swaprace.internal.targets.suite;

import static java.util.stream.Collectors.toSet;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * Say how a test reaches a line. Callers that reach it in the same way stand for each other.
 *
 * @param found what lay at the call's path, or nothing
 * @param before the latest call on the same path that came from another line
 * @param guards the lines that have looked for a link on its path or listed its directory, and one
 *     whose read of the file it repeats
 * @param own whether it works on a temp file that its episode has made
 */
public record Way(String call, String found, Before before, Set<String> guards, boolean own) {
  /** Sort the guards, so that equal ways print alike. */
  public Way {
    guards = Collections.unmodifiableSet(new TreeSet<>(guards));
  }

  /**
   * Name a call.
   *
   * @param stopsLinks whether it or an earlier one may have refused or removed a link that was
   *     there from the start
   */
  public record Before(String verb, boolean stopsLinks) {
    public static final Before NOTHING = new Before("", false);
  }

  /** Give the same way with its guards in earnest, which then count as other guards. */
  public Way heeded() {
    return new Way(
        call, found, before, guards.stream().map(line -> line + " heeded").collect(toSet()), own);
  }

  /** Describe a call whose surroundings do not matter. */
  static Way plain(String call, boolean own) {
    return new Way(call, "", Before.NOTHING, Set.of(), own);
  }
}
