package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.text.Recent;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Thin out the calls of a stress test. While each stack is read, threads that poll for a lock keep
 * its holder waiting, and the test does not end.
 */
final class Repeats {
  private static final int CALLS_OF_A_STRESS_TEST = 2000;
  private static final int CALLS_OF_A_LOAD_TEST = 20_000;
  private static final int ALWAYS_READ = 8;
  private static final Pattern NUMBER = Pattern.compile("[0-9a-f-]{8,}|\\d+");

  private record Key(Request request, int thread) {}

  /** Hold how often a call has come, and whose production code made it when it was last read. */
  private static final class Count {
    int times;
    @Nullable TestLog log;
  }

  private final Map<Object, Count> counts = new Recent<>();
  private @Nullable Count latest;
  private int calls;

  /** Learn of a call whose stack was read. */
  void read() {
    calls++;
  }

  /** Learn that production code made that call, for a test. */
  void wasOf(TestLog log) {
    if (latest != null) {
      latest.log = log;
    }
  }

  /**
   * Say whether a thread has made this call so often that its stack need not be read. If so, the
   * log that will lack it is told.
   */
  boolean canSkip(Request request, int thread) {
    if (calls < CALLS_OF_A_STRESS_TEST) {
      return false;
    }
    Count count =
        counts.computeIfAbsent(
            calls < CALLS_OF_A_LOAD_TEST ? new Key(request, thread) : shapeOf(request),
            unused -> new Count());
    latest = count;
    boolean skips = ++count.times > ALWAYS_READ && Integer.bitCount(count.times) > 1;
    if (skips && count.log != null) {
      count.log.isSampled = true;
    }
    return skips;
  }

  /** A test of that size counts through its names, or draws them by chance. */
  private static Object shapeOf(Request request) {
    return List.of(
        request.operation(),
        request.flags(),
        request.paths().stream().map(each -> NUMBER.matcher(each.path()).replaceAll("/")).toList());
  }
}
