package dev.swaprace.internal.agent;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.swaprace.internal.intercept.jvm.HandOvers;
import dev.swaprace.internal.intercept.jvm.JvmInterceptor;
import dev.swaprace.internal.intercept.jvm.JvmListener;
import dev.swaprace.internal.intercept.jvm.ProjectFrames;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.reflect.Foreign;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.runner.JvmProcess;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestProcess;
import dev.swaprace.internal.targets.suite.JvmSurvey;
import dev.swaprace.internal.targets.suite.Sighting;
import dev.swaprace.internal.targets.worker.JvmTests;
import dev.swaprace.model.Operation;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Record which test of this JVM makes which call. Nothing that goes wrong here reaches the tests.
 */
final class Surveyor implements JvmListener, FrameworkEvents.Tests {
  private final Supplier<OutputStream> file;
  private final String classPath = System.getProperty("java.class.path", "");
  private final FrameworkHooks hooks = new FrameworkHooks(this::fail);
  private final FrameworkEvents events = new FrameworkEvents(this);
  private final HandOvers stack = new HandOvers();
  private final TempPaths paths = new TempPaths();
  private final Map<String, Long> running = new LinkedHashMap<>();
  private final ThreadLocal<@Nullable String> onThread = new ThreadLocal<>();
  private @Nullable JvmSurvey journal;
  private @Nullable TestProcess described;
  private boolean failed;
  private volatile boolean over;
  private volatile IntConsumer onExit = status -> {};

  /** Take a way to open the file to write to, which a JVM with no tests never does. */
  Surveyor(Supplier<OutputStream> file) {
    this.file = file;
  }

  void start(Instrumentation instrumentation) {
    System.setProperty(JvmTests.RERUN, "true");
    instrumentation.addTransformer(hooks);
    try {
      JvmInterceptor.Subscription unusedUntilTheEnd =
          JvmInterceptor.install(() -> instrumentation).listen(this);
      HandOvers.install(instrumentation, this::fail);
    } catch (RuntimeException | LinkageError e) {
      fail(e);
    }
  }

  /** Say what to do when a thread is about to end the JVM. */
  void whenExiting(IntConsumer action) {
    onExit = action;
  }

  private interface Entry {
    void writeTo(JvmSurvey journal) throws IOException;
  }

  private synchronized void write(Entry entry) {
    try {
      journal = journal == null ? new JvmSurvey(file.get()) : journal;
      entry.writeTo(journal);
    } catch (IOException | RuntimeException e) {
      fail(e);
    }
  }

  @Override
  public int before(Request request) {
    see(request, call -> write(journal -> journal.saw(current(), call)));
    return 0;
  }

  private void see(Request request, Consumer<Sighting> taker) {
    try {
      List<Frame> frames = over || JvmTests.readsJdk(request) ? null : stack.frames();
      if (frames != null && (hooks.seen() || isUnderTest(frames))) {
        taker.accept(paths.of(request, Site.of(request, frames)));
      }
    } catch (RuntimeException | LinkageError e) {
      fail(e);
    }
  }

  /** With no framework that is known, this tells a JVM of tests from one of the build. */
  private static boolean isUnderTest(List<Frame> frames) {
    return frames.stream()
        .dropWhile(frame -> frame.owner() != null)
        .anyMatch(frame -> frame.owner() == Frame.Owner.TEST);
  }

  /** A call on another thread is taken for the latest test's. */
  private String current() {
    String own = onThread.get();
    return own != null ? own : running.keySet().stream().reduce("", (earlier, later) -> later);
  }

  @Override
  public void framework(String method, @Nullable Object[] arguments) {
    try {
      if (stack.take(method)) {
        return;
      }
      events.take(
          method, Stream.of(arguments).map(value -> new Foreign(requireNonNull(value))).toList());
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      fail(e);
    }
  }

  @Override
  public void event(Event event, String detail) {
    if (event == Event.EXITS) {
      onExit.accept(Integer.parseInt(detail));
    } else if (event == Event.DELETES_ON_EXIT) {
      see(
          new Request(
              Operation.UNLINK, Set.of(), List.of(new PathArgument(PathArgument.CWD, detail))),
          call -> write(journal -> journal.sawAtExit(call)));
    } else if (event == Event.STARTS_PROCESS && hooks.seen() && !isRunnersOwn()) {
      write(journal -> journal.startsProcess(current()));
    }
  }

  /** Surefire runs {@code ps} now and then, on a thread of its own, to see whether Maven lives. */
  private boolean isRunnersOwn() {
    List<Frame> frames = isInTest() ? null : stack.frames();
    return frames != null
        && !frames.isEmpty()
        && ProjectFrames.runsTests(frames.get(0).className());
  }

  @Override
  public boolean isInTest() {
    return onThread.get() != null;
  }

  @Override
  public void started(
      String id, String name, @Nullable ClassLoader loader, Map<String, String> parameters) {
    // A test may run tests of its own.
    if (isInTest()) {
      return;
    }
    write(
        journal -> {
          if (described == null || !described.parameters().equals(parameters)) {
            List<ClassLoader> loaders =
                Arrays.asList(Thread.currentThread().getContextClassLoader(), loader);
            described =
                (described == null ? JvmProcess.capture(classPath, loaders) : described)
                    .withParameters(parameters);
            journal.process(described);
          }
          journal.started(id, name);
          journal.flush();
          running.put(id, System.nanoTime());
        });
    onThread.set(id);
    stack.testStarts();
  }

  @Override
  public void ended(String id, TestCase.Outcome outcome) {
    if (id.equals(onThread.get())) {
      onThread.remove();
    }
    write(
        journal -> {
          Long start = running.remove(id);
          if (start != null) {
            journal.ended(id, outcome, NANOSECONDS.toMillis(System.nanoTime() - start));
          }
        });
  }

  @Override
  public synchronized void buildFailed() {
    write(JvmSurvey::buildFailed);
  }

  @Override
  public synchronized void fail(Throwable error) {
    if (!failed) {
      failed = true;
      String reason =
          error instanceof UsageException
              ? String.valueOf(error.getMessage())
              : "The agent failed ("
                  + Text.summary(error)
                  + "), so calls may have gone unseen. Remove the cause, or report it as a bug.";
      StandardError.say(reason);
      write(journal -> journal.problem(reason));
    }
  }

  /** Write the rest, and say whether this JVM has run tests or failed to follow them. */
  synchronized boolean end() {
    over = true;
    if (journal != null) {
      write(JvmSurvey::flush);
    }
    return described != null || failed;
  }
}
