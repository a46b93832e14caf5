package dev.swaprace.internal.compare;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.system.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Say how the fixtures of two runs differ. */
final class Fixtures {
  private Fixtures() {}

  /**
   * Describe the difference, if there is one. A loop stops at its first red round, so a later one
   * may have more.
   */
  static Optional<String> difference(CleanRun was, CleanRun now) {
    Map<EntryName, List<String>> earlier = was.states();
    Map<EntryName, List<String>> all = now.states();
    boolean more = now.rounds() > 1;
    List<EntryName> lacks = new ArrayList<>();
    List<EntryName> changes = new ArrayList<>();
    earlier.forEach(
        (name, states) -> {
          List<String> later = all.get(name);
          if (later == null) {
            lacks.add(name);
          } else if (!states.stream()
              .allMatch(state -> later.stream().anyMatch(other -> agree(state, other)))) {
            changes.add(name);
          }
        });
    List<EntryName> adds =
        all.keySet().stream().filter(name -> !more && !earlier.containsKey(name)).toList();
    StringJoiner parts = new StringJoiner("; ");
    describe(parts, "it lacks ", lacks);
    describe(parts, "it has another kind, mode or content at ", changes);
    describe(parts, "it adds ", adds);
    return parts.length() == 0 ? Optional.empty() : Optional.of(parts.toString());
  }

  /** A state with no checksum stands for any content. */
  private static boolean agree(String one, String other) {
    return one.equals(other) || one.startsWith(other + " ") || other.startsWith(one + " ");
  }

  private static void describe(StringJoiner parts, String prefix, List<EntryName> names) {
    if (!names.isEmpty()) {
      parts.add(prefix + Text.few(names.stream().map(EntryName::label).toList()));
    }
  }
}
