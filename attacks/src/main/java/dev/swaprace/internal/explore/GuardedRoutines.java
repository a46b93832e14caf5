package dev.swaprace.internal.explore;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.moves.State;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Know where a test calls a routine of the standard library that both looks for links and uses
 * files, as one that deletes a tree does. Single moves show whether it can be raced. To fool its
 * checks with more takes a hundred runs for each caller, and the user could mend none of them.
 */
final class GuardedRoutines {
  private final Set<List<Frame>> callers;

  /** Take the clean run's calls. */
  GuardedRoutines(List<Call> clean) {
    callers = new HashSet<>(callersOf(clean, call -> call.request().looksForLink()));
    callers.retainAll(callersOf(clean, call -> call.request().uses()));
  }

  private static Set<List<Frame>> callersOf(List<Call> calls, Predicate<Call> wanted) {
    return calls.stream()
        .filter(wanted.and(call -> call.site().hasPosition()))
        .map(call -> call.site().own())
        .collect(toSet());
  }

  /** Say whether a schedule sets out to fool the checks inside one. */
  boolean areAllThatItFools(Candidate candidate) {
    return callers.contains(candidate.call().site().own())
        && State.of(candidate.first()) != State.Plain.EXDEV
        && (candidate.schedule().size() > 1
            || (State.of(candidate.move()) instanceof State.Link link
                && link.recipe().form() != Recipe.Form.PLAIN));
  }
}
