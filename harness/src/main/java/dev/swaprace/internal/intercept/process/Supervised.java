package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.system.linux.Daemons;
import dev.swaprace.internal.system.linux.Fs;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Run a program under the interceptor, with a thread of its own that serves it until it ends. */
public final class Supervised {
  private static final Duration FOR_EVER = Duration.ofDays(3650);

  private final Relay relay;
  private final Output output;
  private final CompletableFuture<Supervision> supervision = new CompletableFuture<>();
  private final CompletableFuture<ProcessInterceptor.Exit> exit;
  private boolean lastWordsTaken;

  /**
   * Start a program that reports its own calls, with these descriptors as 0, 1 and so on. It is
   * confined, and only its descendants are observed.
   */
  public Supervised(Launch launch, Output output, Sessions sessions, int... descriptors) {
    this(
        launch,
        output,
        new Relay(ProcessInterceptor.IGNORE, false),
        new Stacks(new Binaries(), false, ""),
        sessions,
        descriptors);
  }

  Supervised(
      Launch launch,
      Output output,
      Relay relay,
      Stacks stacks,
      Sessions sessions,
      int... descriptors) {
    this.relay = relay;
    this.output = output;
    exit =
        CompletableFuture.supplyAsync(
            () -> {
              try (Subreaper unused = new Subreaper();
                  Spawn spawn = new Spawn(launch, descriptors)) {
                return ProcessInterceptor.supervise(
                    launch,
                    spawn,
                    output,
                    relay,
                    stacks,
                    sessions,
                    started -> {
                      supervision.complete(started);
                      return started.serve(FOR_EVER);
                    });
              }
            },
            task -> Daemons.start("swaprace-server", task));
    joined(CompletableFuture.anyOf(supervision, exit));
  }

  private static <T> T joined(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Give the program's id, or the negated errno if it did not start. */
  public int process() {
    return supervision.join().process();
  }

  /** Say how to find the sites of all later calls. */
  public void readStacksWith(Stacks stacks) {
    supervision.join().readStacksWith(stacks);
  }

  /** List the threads of all its processes that are observed. */
  public Set<Integer> threads() {
    relay.callers.removeIf(thread -> !Fs.lstat("/proc/" + thread).exists());
    Set<Integer> threads = new HashSet<>();
    Deque<Integer> waiting = new ArrayDeque<>(relay.callers);
    for (Integer next; (next = waiting.poll()) != null; ) {
      for (String thread :
          threads.contains(next) ? List.<String>of() : Fs.names("/proc/" + next + "/task")) {
        int id = Integer.parseInt(thread);
        threads.add(id);
        waiting.addAll(Fs.childrenOf(id));
      }
    }
    return threads;
  }

  /** Give the observed calls to another handler from now on. */
  public void turnTo(CallHandler handler) {
    supervision.join().betweenRuns(() -> relay.handler = handler);
  }

  boolean isAlive() {
    return !exit.isDone() && !relay.stopping;
  }

  /** Wait until it has gone, and give its exit code. */
  public int exitCode() {
    return joined(exit).code();
  }

  /** Hand over what it has printed since the last time. */
  public String output() {
    String text = output.take();
    if (!isAlive() && !lastWordsTaken) {
      lastWordsTaken = true;
      text += exit.handle((ended, failure) -> ended == null ? "" : ended.output()).join();
    }
    return text;
  }

  /** Have all its processes killed, without waiting for that. */
  public void stop() {
    if (!exit.isDone()) {
      relay.stopping = true;
    }
  }

  /** Kill them, and wait. */
  void end() {
    stop();
    exit.handle((ended, failure) -> true).join();
  }
}
