package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.run.sandbox.Boundary;
import dev.swaprace.internal.run.sandbox.Inputs;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestProcess;
import dev.swaprace.internal.targets.runner.TestRunner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keep the test runners of one sandbox alive. Each round comes back to the same files of tests, and
 * to load one can take longer than all its searches.
 */
final class KeptRunners implements AutoCloseable {
  /** So many are shared among all jobs, since each takes its memory. */
  private static final int IN_ALL = 8;

  /** A start that takes longer costs more than most searches do. */
  static final Duration SLOW_START = Duration.ofSeconds(3);

  /** Hold one, with what has been learnt of it. */
  static final class Kept {
    final TestRunner runner;
    final Inputs inputs;

    /** The time of its slowest clean run, which may be the one that started it. */
    volatile Duration coldest = Duration.ZERO;

    private final TestProcess process;

    private Kept(TestProcess process, TestRunner runner, Inputs inputs) {
      this.process = process;
      this.runner = runner;
      this.inputs = inputs;
    }

    private boolean isSlowStarterFor(TestCase test) {
      return coldest.compareTo(SLOW_START) > 0
          && inputs.keepsAll()
          && process.identity().equals(test.process().identity());
    }

    /** Hand its process on to a test of another file, if that saves a start. */
    private @Nullable Kept turnedTo(TestCase test) {
      if (!process.identity().equals(test.process().identity()) || !runner.turnToAnotherFile()) {
        return null;
      }
      Kept next = new Kept(process, runner, inputs.fromMark());
      next.coldest = coldest;
      return next;
    }
  }

  private record Key(String runner, boolean likeItsSuite) {}

  private final Workspace workspace;
  private final String reports;
  private final int most;
  private final Binaries binaries = new Binaries();

  /** The one that was used last comes last. */
  private final Map<Key, Kept> kept = new LinkedHashMap<>();

  KeptRunners(Workspace workspace, SuiteOptions suite) {
    this.workspace = workspace;
    reports = suite.reports();
    most = Math.max(1, IN_ALL / suite.jobs());
  }

  /** Say how long it took to start a test's runner, if that is kept. */
  synchronized Optional<Duration> startOf(TestCase test) {
    return kept.entrySet().stream()
        .filter(each -> each.getKey().runner().equals(test.runner()))
        .map(each -> each.getValue().coldest)
        .findFirst();
  }

  /** Give a test's runner, and have all that is read from now on put down to it. */
  Kept of(TestCase test, boolean likeItsSuite) {
    Key key = new Key(test.runner(), likeItsSuite);
    Kept own = take(key);
    Boundary boundary = workspace.lane(0).boundary();
    // A runner that has had a port may still hold it.
    boolean hadPort = boundary.hasGivenSocket();
    List<Kept> given = new ArrayList<>();
    if (own == null && !likeItsSuite) {
      takeSlowStarter(test).ifPresent(given::add);
    }
    given.addAll(keepAtMost(hadPort ? 0 : most - 1));
    for (Kept other : given) {
      Kept turned = own == null && !hadPort && !likeItsSuite ? other.turnedTo(test) : null;
      if (turned == null) {
        other.runner.close();
      } else {
        own = turned;
      }
    }
    if (own == null) {
      own =
          new Kept(
              test.process(),
              test.process().adapter().runner(binaries, likeItsSuite),
              new Inputs(workspace.directory(), reports));
    }
    synchronized (this) {
      kept.put(key, own);
    }
    boundary.recordIn(own.inputs);
    return own;
  }

  private synchronized @Nullable Kept take(Key key) {
    return kept.remove(key);
  }

  /** One that keeps all it has loaded can go back and forth between files for little. */
  private synchronized Optional<Kept> takeSlowStarter(TestCase test) {
    return kept.entrySet().stream()
        .filter(each -> each.getValue().isSlowStarterFor(test))
        .map(Map.Entry::getKey)
        .findFirst()
        .map(kept::remove);
  }

  /** Forget the oldest, and list them. */
  private synchronized List<Kept> keepAtMost(int count) {
    List<Key> oldest = kept.keySet().stream().limit(Math.max(0, kept.size() - count)).toList();
    return oldest.stream().map(key -> requireNonNull(kept.remove(key))).toList();
  }

  private synchronized List<Kept> all() {
    return List.copyOf(kept.values());
  }

  /** End their processes. A later run starts another. */
  void endAll() {
    all().forEach(each -> each.runner.close());
  }

  @Override
  public void close() {
    endAll();
    binaries.close();
  }
}
