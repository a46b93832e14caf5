package dev.swaprace.internal.targets.inprocess;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Run a search on a thread that can be left behind when its target cannot be stopped. */
public final class SearchThread extends Thread {
  private final Runnable onAbandon;

  private SearchThread(Runnable task, Runnable onAbandon) {
    super(task, "swaprace-search");
    this.onAbandon = onAbandon;
    setDaemon(true);
  }

  /**
   * Run a search and return its result, or the fallback's if the target never gives the thread
   * back.
   */
  public static <T> T run(Supplier<T> search, Supplier<T> fallback) {
    CompletableFuture<T> result = new CompletableFuture<>();
    new SearchThread(
            () -> {
              try {
                result.complete(search.get());
              } catch (Throwable e) {
                result.completeExceptionally(e);
              }
            },
            () -> result.complete(fallback.get()))
        .start();
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e;
    }
  }

  void abandon() {
    onAbandon.run();
  }
}
