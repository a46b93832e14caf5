package dev.swaprace.internal.targets.suite;

import static java.util.stream.Collectors.toCollection;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Follow one run of an episode, to tell whether it is the test's own code that stops it. A spy that
 * asserts on a path keeps a link out, but is no guard of the production code.
 */
final class Objections {
  private static final Pattern PLACE = Pattern.compile("[^\\s/(:]+:\\d+");

  private final Spies spies;
  private final Language language;
  private boolean testLookedLast;

  Objections(Spies spies, Language language) {
    this.spies = spies;
    this.language = language;
  }

  static boolean readsPathOfDescriptor(Request request) {
    return request.operation() == Operation.READLINK
        && request.paths().get(0).path().startsWith("/proc/self/fd/");
  }

  /** Take any call that is made during the episode. */
  void saw(Request request, Maker maker) {
    testLookedLast |= maker.party() == Maker.Party.BYSTANDER && request.looksForLink();
  }

  /** Take one that belongs to the episode. */
  void goesOn(Maker maker) {
    testLookedLast &= maker.party() != Maker.Party.PRODUCTION;
  }

  /** Say whether they explain a failure, given the names of production code's files. */
  boolean explain(Ending failure, Set<String> production) {
    List<String> innermostFirst =
        failure
            .detail()
            .lines()
            .skip(1)
            .flatMap(line -> PLACE.matcher(line).results().map(MatchResult::group))
            .collect(toCollection(ArrayList::new));
    if (language == Language.PYTHON) {
      Collections.reverse(innermostFirst);
    }
    return testLookedLast || spies.haveObjected(innermostFirst, production);
  }
}
