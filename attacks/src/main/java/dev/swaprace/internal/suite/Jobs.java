package dev.swaprace.internal.suite;

import dev.swaprace.internal.system.linux.Daemons;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Search several episodes at once, each job in a sandbox of its own. */
final class Jobs implements AutoCloseable {
  private final int count;
  private final Supplier<EpisodeSearch> start;
  private final Map<Integer, EpisodeSearch> searches = new ConcurrentHashMap<>();
  private final ExecutorService pool = Executors.newCachedThreadPool(Daemons.named("swaprace-job"));

  Jobs(int count, Supplier<EpisodeSearch> start) {
    this.count = count;
    this.start = start;
  }

  /** Hand out the episodes or tests in order, and wait for them all. */
  <T> void each(List<T> candidates, BiConsumer<EpisodeSearch, T> work) {
    Queue<T> waiting = new ConcurrentLinkedQueue<>(candidates);
    try {
      CompletableFuture.allOf(
              IntStream.range(0, Math.min(count, candidates.size()))
                  .mapToObj(
                      job ->
                          CompletableFuture.runAsync(
                              () -> {
                                for (T next; (next = waiting.poll()) != null; ) {
                                  work.accept(
                                      searches.computeIfAbsent(job, unused -> start.get()), next);
                                }
                              },
                              pool))
                  .toArray(CompletableFuture[]::new))
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    pool.shutdown();
    searches.values().forEach(EpisodeSearch::close);
  }
}
