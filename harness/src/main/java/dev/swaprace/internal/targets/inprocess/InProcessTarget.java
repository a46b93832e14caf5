package dev.swaprace.internal.targets.inprocess;

import dev.swaprace.internal.intercept.jvm.Callers;
import dev.swaprace.internal.intercept.jvm.JvmInterceptor;
import dev.swaprace.internal.intercept.jvm.JvmListener;
import dev.swaprace.internal.intercept.jvm.Stragglers;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Target;
import dev.swaprace.internal.run.sandbox.Boundary;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.system.linux.Native;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.text.Text;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Run a lambda on the calling thread, where its mocks and thread-locals are. At the time-out the
 * thread is interrupted, and its next path call throws.
 */
public final class InProcessTarget implements Target {
  /** Hold the code under test. */
  public interface Code {
    void run() throws Throwable;
  }

  /** Unwind a target that must not go on. */
  private static final class Stop extends Error {
    private static final long serialVersionUID = 1;

    Stop(String why) {
      super(why, null, false, false);
    }
  }

  private static final ThreadLocal<Integer> THREAD_ID =
      ThreadLocal.withInitial(() -> (int) Syscall.GETTID.call(0));
  private static final long PROCESS = ProcessHandle.current().pid();

  /** The run that a thread works for. Any other thread may be another test's, and is left alone. */
  private static final ThreadLocal<Listener> RUN = new InheritableThreadLocal<>();

  private final Code code;
  private final ThisJvm jvm;

  public InProcessTarget(Code code, ThisJvm jvm) {
    this.jvm = jvm;
    this.code = code;
  }

  @Override
  public Language language() {
    return Language.JAVA;
  }

  @Override
  public boolean hasSurroundings() {
    return false;
  }

  @Override
  public long host(Lane lane) {
    return PROCESS;
  }

  @Override
  public Ending execute(Lane lane, CallHandler handler) {
    JvmInterceptor interceptor = jvm.interceptor();
    Options options = lane.workspace().options();
    if (options.hasInput()) {
      handler.note(
          "The option stdin was not used: only a command or a Java method has an input of its"
              + " own.");
    }
    long timeout = lane.atMost(options.timeout()).toNanos();
    Stragglers stragglers = jvm.stragglers();
    Listener listener = new Listener(handler, stragglers, lane.boundary());
    lane.whenCancelled(
        () -> {
          stragglers.cancel();
          listener.timeOut();
        });
    stragglers.begin();
    long deadline = System.nanoTime() + timeout;
    ScheduledFuture<?> watchdog =
        lane.workspace()
            .timer()
            .scheduleWithFixedDelay(
                listener::timeOut,
                timeout,
                TimeUnit.MILLISECONDS.toNanos(250),
                TimeUnit.NANOSECONDS);
    Throwable thrown = null;
    try (JvmInterceptor.Subscription unused = interceptor.listen(listener)) {
      try {
        try {
          RUN.set(listener);
          code.run();
        } finally {
          RUN.remove();
          listener.leave();
        }
      } catch (Throwable e) {
        thrown = e;
      }
      listener.leave();
      watchdog.cancel(false);
      // The flag is ours or the target's, and must not end the search.
      boolean unusedFlag = Thread.interrupted();
      String busy =
          stragglers.await(
              deadline, timeout, name -> listener.event(JvmListener.Event.LEAVES_THREAD, name));
      if (busy != null && !listener.timedOut) {
        return Ending.timedOut("left the thread \"" + busy + "\" running past the time-out", "");
      }
    }
    listener.exitWork.end();
    Integer exit = listener.exit;
    if (listener.timedOut) {
      return Ending.timedOut("ran past the time-out", "");
    }
    if (exit != null) {
      return Ending.exited(exit, options.expectedExit(), "");
    }
    return thrown == null
        ? Ending.exited(0, 0, "")
        : Ending.threw(
            thrown, Text.summary(thrown), options.expectedExit() == Options.ANY_EXIT, "");
  }

  private static final class Listener implements JvmListener {
    private final CallHandler handler;
    private final Stragglers stragglers;
    private final Boundary boundary;
    private final Thread runner = Thread.currentThread();
    private final Map<Thread, Call> pending = new ConcurrentHashMap<>();
    final ExitWork exitWork;
    private boolean inTarget = true;
    private int alarms;
    volatile boolean timedOut;
    volatile @Nullable Integer exit;

    Listener(CallHandler handler, Stragglers stragglers, Boundary boundary) {
      this.boundary = boundary;
      this.stragglers = stragglers;
      this.handler = handler;
      exitWork = new ExitWork(handler);
    }

    synchronized void leave() {
      inTarget = false;
    }

    @SuppressWarnings({"deprecation", "removal", "ThreadJoinLoop", "Interruption"})
    synchronized void timeOut() {
      if (!inTarget) {
        return;
      }
      timedOut = true;
      runner.interrupt();
      if (++alarms < 3) {
        return;
      }
      // A loop that neither waits nor makes a call can be ended only by force, which JDK 20 took
      // away.
      if (Runtime.version().feature() < 20) {
        runner.stop();
      } else if (runner instanceof SearchThread search) {
        search.abandon();
      }
    }

    @Override
    public int before(Request request) {
      Thread thread = Thread.currentThread();
      // A target that uses JNR keeps its last errno in the same place as Swaprace's own calls do.
      int errno = Native.errno();
      Call call =
          handler.before(
              request,
              THREAD_ID.get(),
              () -> Site.of(request, Callers.frames(InProcessTarget.class)));
      int answer = call == null ? 0 : call.injected();
      if (answer == 0 && equals(RUN.get())) {
        answer = boundary.admit(request, THREAD_ID.get());
      }
      Native.errno(errno);
      if ((timedOut || handler.exhausted()) && thread.equals(runner) && inTarget) {
        throw new Stop("Swaprace ended this run.");
      }
      if (call != null) {
        stragglers.called();
        pending.put(thread, call);
      }
      return answer;
    }

    @Override
    public void after(String result) {
      Call call = pending.remove(Thread.currentThread());
      if (call != null) {
        call.finish(result);
      }
    }

    @Override
    public boolean hasOtherUser() {
      return handler.hasOtherUser();
    }

    @Override
    public boolean isOtherUsers(long device, long inode) {
      return handler.isOtherUsers(device, inode);
    }

    @Override
    public int changesRights(int descriptor, boolean newOwner) {
      return handler.changesRights("/proc/self/fd/" + descriptor, newOwner);
    }

    @Override
    public void shutdownHook(Thread hook) {
      // Other threads may belong to other tests.
      if (equals(RUN.get())) {
        exitWork.adds(hook);
      }
    }

    @Override
    public void virtualThread(Thread thread) {
      stragglers.startedVirtual(thread);
    }

    @Override
    public void event(Event event, String detail) {
      if (event == Event.EXITS) {
        exit = Integer.valueOf(detail);
        throw new Stop("System.exit(" + detail + ") ends only this run.");
      }
      if (event == Event.DELETES_ON_EXIT) {
        exitWork.deletes(detail);
      } else {
        JvmEvents.report(event, detail, handler);
      }
    }
  }
}
