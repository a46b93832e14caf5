package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.fix.Language;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cut the calls that one run of a test makes in its temp directory into episodes. */
final class Episodes {
  private final Map<String, Integer> occurrences = new HashMap<>();
  private final Set<String> methods = new HashSet<>();
  private @Nullable Episode current;

  /** Take the next call, and give the episode that it falls in, if any. */
  @Nullable Episode next(Maker maker) {
    if (maker.party() == Maker.Party.TEST) {
      current = null;
    } else if (maker.party() == Maker.Party.PRODUCTION) {
      Frame test = maker.test();
      List<String> running =
          maker.site().frames().stream()
              .filter(frame -> frame.owner() == null)
              .map(Frame::stableMethod)
              .toList();
      if (current == null
          || (test != null && !test.label().equals(current.line()) && !mayAwait(test, running))) {
        String line = test == null ? "" : test.label();
        current = new Episode(line, occurrences.merge(line, 1, Integer::sum));
        methods.clear();
      }
      methods.addAll(running);
    }
    return current;
  }

  /** In Node, the line that awaits some work need not be the one that started it. */
  private boolean mayAwait(Frame test, List<String> running) {
    return test.language() == Language.NODE
        && Objects.equals(test.position(), 0)
        && running.stream().anyMatch(methods::contains);
  }
}
