package dev.swaprace.internal.targets.suite;

import dev.swaprace.model.Kind;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Hold the paths that an episode names outside the directories which its test makes. One run shows
 * them, so that the later ones can be attacked there from their first call on.
 */
public final class Visited {
  final Set<String> named = new TreeSet<>();

  /** Those that it opens or changes. */
  final Set<String> used = new TreeSet<>();

  /** The directories that it opens. */
  final Set<String> listed = new HashSet<>();

  /**
   * The fixed names in the temp directory that the test has chosen, though no call of its shows
   * that.
   */
  final Set<String> chosenByTest = new TreeSet<>();

  /** The sites at which a name that the test has made up is first seen. */
  final Set<String> givenNames = new HashSet<>();

  void add(Sighting call, int index, boolean uses) {
    String path = call.paths().get(index);
    named.add(path);
    if (uses) {
      used.add(path);
      if (call.request().opens() && call.kinds().get(index) == Kind.DIRECTORY) {
        listed.add(path);
      }
    }
  }

  public Set<String> named() {
    return Set.copyOf(named);
  }

  /** Say whether it gives no place to attack. */
  public boolean isEmpty() {
    return used.isEmpty() && chosenByTest.isEmpty();
  }
}
