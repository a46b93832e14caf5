package dev.swaprace.internal.judge;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.RunResult;
import java.util.HashMap;
import java.util.Map;

/**
 * Sum up what a target did in a run, to tell whether it refused something or went on as usual.
 *
 * @param work how many opens and changes went through, by site and operation
 * @param calls a hash of how it ended and of all its calls, but for its looks at the way to a
 *     territory or a decoy
 */
public record Behaviour(Ending.Status status, int exitCode, Map<String, Integer> work, long calls) {
  public static Behaviour of(RunResult run) {
    Map<String, Integer> work = new HashMap<>();
    run.changesElsewhere().forEach((operation, count) -> work.put(operation.name(), count));
    long calls =
        run.ending().status().name().hashCode()
            + 3L * run.ending().exitCode()
            + 1009L * work.hashCode();
    Call previous = null;
    for (Call call : run.trace()) {
      String what = call.site().key() + " " + call.operation();
      EntryName name = call.subject().name();
      if (!call.request().checks() && !call.failed()) {
        work.merge(what, previous != null && readsAgain(previous, call) ? 0 : 1, Integer::sum);
        previous = call;
      }
      if (!call.request().checks() || (name.isInside() && !name.leaf().equals(Recipe.HOP))) {
        // A sum, since threads change the order.
        calls +=
            Long.rotateLeft((what + name + call.failed()).hashCode() * 0x9E3779B97F4A7C15L, 29)
                * 0xFF51AFD7ED558CCDL;
      }
    }
    return new Behaviour(run.ending().status(), run.ending().exitCode(), work, calls);
  }

  /** One call of a library may open a file twice, as {@code Files.lines} does an empty one. */
  private static boolean readsAgain(Call first, Call next) {
    return first.fetches()
        && next.fetches()
        && first.subject().name().equals(next.subject().name())
        && next.site().isSameCallAs(first.site());
  }

  /** Leave out its changes of attributes, which may fail on a link with nothing being refused. */
  public Behaviour withoutAttributes() {
    Map<String, Integer> rest = new HashMap<>(work);
    rest.keySet().removeIf(what -> what.matches("(?s)(.* )?(CHMOD|CHOWN|UTIMES|SETXATTR)"));
    return new Behaviour(status, exitCode, rest, calls);
  }

  boolean endsLike(Behaviour other) {
    return status == other.status && exitCode == other.exitCode;
  }

  /** Say whether it ended as the other did, and did all its work. */
  public boolean covers(Behaviour other) {
    return endsLike(other)
        && other.work.entrySet().stream()
            .allMatch(done -> work.getOrDefault(done.getKey(), 0) >= done.getValue());
  }
}
