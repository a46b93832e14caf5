package dev.swaprace.internal.intercept.jvm;

import dev.swaprace.internal.model.call.Frame;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Know at which line of a test production code has given work to a thread or a pool, so that two
 * calls in a row which do all their work there can be told apart.
 */
public final class HandOvers {
  private static final String GIVES = "gives work";
  private static final String TAKES = "takes work";
  private static final String CONCURRENT = "java/util/concurrent/";

  /** In each, the last value is the work. */
  private static final List<Announcer.Entry> ENTRIES =
      List.of(
          new Announcer.Entry("java/lang/Thread", "start", 0, GIVES),
          new Announcer.Entry("java/lang/VirtualThread", "start", 0, GIVES),
          new Announcer.Entry(CONCURRENT + "ThreadPoolExecutor", "execute", 1, GIVES),
          new Announcer.Entry(
              CONCURRENT + "ScheduledThreadPoolExecutor", "delayedExecute", 1, GIVES),
          new Announcer.Entry(CONCURRENT + "ForkJoinPool", "execute", 1, GIVES),
          new Announcer.Entry(CONCURRENT + "ThreadPoolExecutor", "beforeExecute", 2, TAKES),
          new Announcer.Entry(CONCURRENT + "CompletableFuture$AsyncSupply", "run", 0, TAKES),
          new Announcer.Entry(CONCURRENT + "CompletableFuture$AsyncRun", "run", 0, TAKES));

  /** Each costs a walk of the stack, and a stress test may make millions. */
  private static final int MOST_IN_A_TEST = 10_000;

  private final ProjectFrames stack = new ProjectFrames();

  /** By the identity hash of the work, which must stay free to be collected. */
  private final Map<Integer, Frame> lines = new ConcurrentHashMap<>();

  private final ThreadLocal<Integer> task = ThreadLocal.withInitial(() -> 0);
  private final AtomicInteger given = new AtomicInteger();

  /** Hook the JDK, once the interceptor is installed. */
  public static void install(Instrumentation instrumentation, Consumer<Throwable> failure) {
    Announcer announcer = new Announcer(ENTRIES, failure);
    instrumentation.addTransformer(announcer, true);
    try {
      instrumentation.retransformClasses(
          Stream.<Class<?>>of(instrumentation.getAllLoadedClasses())
              .filter(announcer::changes)
              .toArray(Class<?>[]::new));
    } catch (UnmodifiableClassException e) {
      failure.accept(e);
    }
  }

  /** Forget what earlier tests have handed over. */
  public void testStarts() {
    lines.clear();
    given.set(0);
  }

  /** Take what {@link JvmListener#framework} was told, and say whether it was about work. */
  public boolean take(String hook, @Nullable Object[] values) {
    if (!hook.equals(GIVES) && !hook.equals(TAKES)) {
      return false;
    }
    int work = System.identityHashCode(values[values.length - 1]);
    if (hook.equals(TAKES)) {
      task.set(work);
    } else if (given.get() < MOST_IN_A_TEST) {
      given.incrementAndGet();
      Frame line = lineOfTest(frames());
      lines.compute(work, (same, earlier) -> line);
    }
    return true;
  }

  /** Do as {@link ProjectFrames#read}, and add the test's line where production code lacks it. */
  public @Nullable List<Frame> frames() {
    List<Frame> frames = stack.read();
    if (frames == null
        || frames.stream().noneMatch(frame -> frame.owner() == null)
        || frames.stream().anyMatch(frame -> frame.owner() == Frame.Owner.TEST)) {
      return frames;
    }
    Frame ofThread = lines.get(System.identityHashCode(Thread.currentThread()));
    Frame line = lines.getOrDefault(task.get(), ofThread);
    return line == null ? frames : Stream.concat(frames.stream(), Stream.of(line)).toList();
  }

  /** Find the line of the test that has called the production code on a stack. */
  private static @Nullable Frame lineOfTest(@Nullable List<Frame> frames) {
    boolean inProduction = false;
    for (Frame frame : frames == null ? List.<Frame>of() : frames) {
      if (frame.owner() == Frame.Owner.TEST) {
        return inProduction ? frame.handedOver() : null;
      }
      inProduction |= frame.owner() == null;
    }
    return null;
  }
}
