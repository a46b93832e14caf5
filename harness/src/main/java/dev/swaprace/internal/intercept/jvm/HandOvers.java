package dev.swaprace.internal.intercept.jvm;

import dev.swaprace.internal.model.call.Frame;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Know for which line of a test the other threads work, so that two calls in a row which do all
 * their work there can be told apart. That line changes when production code gives work away, but
 * only once the test's thread has waited. Work that it has not waited for may still be under way,
 * and chance would then decide which calls count for which line.
 */
public final class HandOvers {
  private static final String GIVES = "gives work";
  private static final String WAITS = "waits for work";
  private static final String BOTH = "gives work and waits";
  private static final String CONCURRENT = "java/util/concurrent/";

  private static final List<Announcer.Entry> ENTRIES =
      Stream.of(
              entries(GIVES, "java/lang/Thread", "start"),
              entries(GIVES, "java/lang/VirtualThread", "start"),
              entries(GIVES, "java/util/Timer", "sched"),
              entries(GIVES, CONCURRENT + "ThreadPoolExecutor", "execute"),
              entries(GIVES, CONCURRENT + "ScheduledThreadPoolExecutor", "delayedExecute"),
              entries(GIVES, CONCURRENT + "ForkJoinPool", "execute", "submit"),
              entries(GIVES, CONCURRENT + "CompletableFuture$DelayedExecutor", "execute"),
              entries(GIVES, CONCURRENT + "LinkedBlockingQueue", "put", "offer"),
              entries(GIVES, CONCURRENT + "ArrayBlockingQueue", "put", "offer"),
              entries(WAITS, "java/lang/Thread", "join"),
              entries(WAITS, CONCURRENT + "FutureTask", "get"),
              entries(WAITS, CONCURRENT + "CompletableFuture", "get", "join"),
              entries(WAITS, CONCURRENT + "ForkJoinTask", "get", "join"),
              entries(WAITS, CONCURRENT + "CountDownLatch", "await"),
              entries(WAITS, CONCURRENT + "ThreadPoolExecutor", "awaitTermination"),
              entries(BOTH, CONCURRENT + "AbstractExecutorService", "invokeAll"),
              entries(BOTH, CONCURRENT + "ForkJoinPool", "invoke", "invokeAll"),
              entries(BOTH, CONCURRENT + "ForkJoinTask", "invoke"))
          .flatMap(each -> each)
          .toList();

  /** A stress test may give work away millions of times. */
  private static final int MOST_STACKS = 10_000;

  private final ProjectFrames stack = new ProjectFrames();
  private volatile @Nullable Frame line;

  /** The id of the thread that has come by that line. */
  private volatile long giver;

  private volatile boolean hasWaited;
  private int stacks;

  private static Stream<Announcer.Entry> entries(String hook, String type, String... methods) {
    return Stream.of(methods).map(method -> new Announcer.Entry(type, method, 0, hook));
  }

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
    line = null;
    stacks = 0;
  }

  /** Take what {@link JvmListener#framework} was told, and say whether it was about work. */
  public boolean take(String hook) {
    boolean gives = hook.equals(GIVES) || hook.equals(BOTH);
    boolean waits = hook.equals(WAITS) || hook.equals(BOTH);
    long thread = Thread.currentThread().getId();
    if (gives && (line == null || (thread == giver && hasWaited)) && stacks < MOST_STACKS) {
      stacks++;
      Frame now = lineOfTest(stack.read());
      if (now != null && !now.equals(line)) {
        line = now;
        giver = thread;
        hasWaited = false;
      }
    }
    if (waits && thread == giver) {
      hasWaited = true;
    }
    return gives || waits;
  }

  /** Do as {@link ProjectFrames#read}, and add the test's line where production code lacks it. */
  public @Nullable List<Frame> frames() {
    List<Frame> frames = stack.read();
    Frame known = line;
    return frames == null
            || known == null
            || frames.stream().noneMatch(frame -> frame.owner() == null)
            || frames.stream().anyMatch(frame -> frame.owner() == Frame.Owner.TEST)
        ? frames
        : Stream.concat(frames.stream(), Stream.of(known)).toList();
  }

  /** Find the line of the test that has called the production code on a stack. */
  private static @Nullable Frame lineOfTest(@Nullable List<Frame> frames) {
    boolean inProduction = false;
    for (Frame frame : frames == null ? List.<Frame>of() : frames) {
      if (frame.owner() == Frame.Owner.TEST) {
        return inProduction ? frame.remarking(Frame.HANDED_OVER) : null;
      }
      inProduction |= frame.owner() == null;
    }
    return null;
  }
}
