package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Notice processes of tests whose stacks have no lines. Nothing there tells a test's own calls from
 * those of production code.
 */
final class UnreadableTests {
  private final Lineage lineage;

  /** Maps a process to why no line of it has been read, or to nothing once one has. */
  private final Map<Integer, String> reasons = new HashMap<>();

  UnreadableTests(Lineage lineage) {
    this.lineage = lineage;
  }

  /**
   * Take a call, given whether its process has named a test, and say whether it is such a one's.
   */
  boolean saw(Sighting call, int process, boolean hasTests) {
    Site.Command command = call.site().command();
    if (command == null
        || call.site().frames().stream()
            .anyMatch(frame -> !frame.isStandard() && frame.line() > 0)) {
      reasons.put(process, "");
      return false;
    }
    // Cargo keeps its programs of tests there, and an optimised one names no test.
    boolean runsTests =
        command.language() == Language.RUST
            ? lineage.of(process).filter(started -> started.program.contains("/deps/")).isPresent()
            : command.language() == Language.PYTHON && hasTests;
    if (runsTests && (call.temporary() >= 0 || call.request().destructive())) {
      reasons.putIfAbsent(process, command.noLine());
    }
    return runsTests && !reasons.getOrDefault(process, "").isEmpty();
  }

  /** Say why some tests cannot be raced, each time with the remedy. */
  List<String> reasons() {
    return reasons.values().stream()
        .filter(why -> !why.isEmpty())
        .distinct()
        .map(why -> "Some tests were not raced, since their lines are not known. " + why)
        .toList();
  }
}
