package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.system.text.Recent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Know where a test waits without end, as for a lock that a move has left taken. A loop may give up
 * and go on to other code, so the first wait at each line gets the whole time-out. Only a line that
 * has outlasted it is cut short from then on.
 */
public final class Polling {
  /** A call must come this much more often than in any clean run. */
  private static final int MORE_REPEATS = 8;

  /** Code that resolves a link looks at the directories above it again, once for each hop. */
  private static final int LOOKS_FOR_A_LINK = 3;

  private final Set<String> endless = ConcurrentHashMap.newKeySet();

  /** For each kind of call, since paths differ from run to run. */
  private final Map<Object, Integer> mostInCleanRun = new ConcurrentHashMap<>();

  /** If so, something that cannot be seen wakes the test, as a native library's thread may. */
  private volatile boolean stoodStillInCleanRun;

  private final Silences silences = new Silences(System::nanoTime);

  private volatile boolean waitsOut;

  /** End no run before its time-out. */
  public void waitOut() {
    waitsOut = true;
  }

  private int mostThatEnd(Request request, Object kind) {
    return mostInCleanRun.getOrDefault(kind, 0) * (request.checks() ? LOOKS_FOR_A_LINK : 1)
        + MORE_REPEATS;
  }

  /** Follow one run of the test. */
  final class Watch {
    private final Map<Request, Integer> counts = new Recent<>();

    /** Maps each stack that has polled since the last new call to its label. */
    private final Map<String, String> lines = new LinkedHashMap<>();

    private final boolean clean;
    private final Silences.Watch silence;
    private volatile boolean stuck;

    Watch(boolean clean) {
      this.clean = clean;
      silence = silences.new Watch(clean);
    }

    /** Take each call, given whether all of the run's moves have been made. */
    void saw(Request request, SiteSource source, boolean movesAreMade) {
      silence.heard();
      int count = counts.merge(request, 1, Integer::sum);
      Object kind = List.of(request.operation(), request.flags());
      if (clean) {
        mostInCleanRun.merge(kind, count, Math::max);
      } else if (count == 1) {
        // It has gone on to something new.
        lines.clear();
      } else if (count > mostThatEnd(request, kind) && movesAreMade) {
        Site site = source.read();
        lines.put(site.stack(), site.label());
        stuck |= endless.contains(site.stack());
      }
    }

    /** Learn that each of its threads waits for another. */
    void stoodStill() {
      if (clean) {
        stoodStillInCleanRun = true;
      } else if (!stoodStillInCleanRun) {
        stuck = true;
      }
    }

    /** Learn that the latest call is one of those under attack. */
    void wasAttacked(Call call) {
      silence.was(call.site().stack() + call.lookups().stream().map(Lookup::kind).toList());
    }

    /** Say whether the run, which is under way, is to be ended. */
    boolean findsItStuck() {
      if (silence.isForGood()) {
        stuck = true;
      }
      return isStuck();
    }

    boolean isStuck() {
      return stuck && !waitsOut;
    }

    /** Name the line at which it polls, if it does. */
    Optional<String> line() {
      return lines.values().stream().findFirst();
    }

    void ended(boolean timedOut) {
      silence.heard();
      if (timedOut) {
        endless.addAll(lines.keySet());
        silence.timedOut();
      }
    }
  }
}
