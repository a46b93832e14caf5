package dev.swaprace.internal.explore;

import dev.swaprace.internal.system.linux.Daemons;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Tuple;
import net.jqwik.api.sessions.JqwikSession;

/**
 * Draw everything that the fuzzer leaves to chance. This is the only class that knows jqwik. Its
 * session cannot nest, cross threads or start inside a property, so it has a thread of its own.
 */
final class Draws implements AutoCloseable {
  /** Say what an edit does to a schedule. */
  enum Type {
    MOVE,
    DROP,
    GROW,
    CHMOD
  }

  /** Hold one edit. Its picks choose among whatever the edited schedule's trace offers. */
  record Edit(Type type, List<Integer> picks, String name) {
    <T> T pick(int which, List<T> choices) {
      return choices.get(picks.get(which) % choices.size());
    }

    int pick(int which, int bound) {
      return picks.get(which) % bound;
    }
  }

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Daemons.named("swaprace-draws"));
  private final Random random;
  private final RandomGenerator<List<Edit>> generator;

  Draws(long seed) {
    random = new Random(seed);
    generator =
        onThread(
            () -> {
              JqwikSession.start();
              return edits().generator(1000);
            });
  }

  private static Arbitrary<List<Edit>> edits() {
    Arbitrary<Integer> pick =
        Arbitraries.integers().between(0, 1 << 30).withDistribution(RandomDistribution.uniform());
    Arbitrary<String> name =
        Arbitraries.frequencyOf(
            Tuple.of(
                6, Arbitraries.strings().withCharRange('a', 'z').ofMinLength(1).ofMaxLength(3)),
            Tuple.of(1, Arbitraries.of(101, 200, 255).map("n"::repeat)),
            Tuple.of(
                1,
                Arbitraries.strings()
                    .withChars("\u00e9\u00df\u6587\u0436 -")
                    .ofMinLength(1)
                    .ofMaxLength(4)),
            Tuple.of(1, Arbitraries.of(".hidden", "a.tmp", "a.bak", "a.lock")));
    Arbitrary<Type> type =
        Arbitraries.frequency(
            Tuple.of(14, Type.MOVE),
            Tuple.of(1, Type.DROP),
            Tuple.of(4, Type.GROW),
            Tuple.of(2, Type.CHMOD));
    Arbitrary<Edit> edit = Combinators.combine(type, pick.list().ofSize(8), name).as(Edit::new);
    return Arbitraries.frequencyOf(
        Tuple.of(10, edit.list().ofSize(1)),
        Tuple.of(5, edit.list().ofSize(2)),
        Tuple.of(3, edit.list().ofMinSize(3).ofMaxSize(8)));
  }

  /** Draw the edits for so many runs. */
  List<List<Edit>> next(int runs) {
    return onThread(
        () -> Stream.generate(() -> generator.next(random).value()).limit(runs).toList());
  }

  private <T> T onThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, thread).join();
  }

  @Override
  public void close() {
    thread.execute(JqwikSession::finish);
    thread.shutdown();
  }
}
