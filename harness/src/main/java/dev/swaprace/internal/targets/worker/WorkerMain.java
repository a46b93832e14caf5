package dev.swaprace.internal.targets.worker;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.intercept.jvm.HandOvers;
import dev.swaprace.internal.intercept.jvm.JvmInterceptor;
import dev.swaprace.internal.intercept.jvm.JvmListener;
import dev.swaprace.internal.intercept.jvm.Standstill;
import dev.swaprace.internal.intercept.jvm.Stragglers;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import dev.swaprace.internal.system.text.UsageException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Run the target whenever the search says so, and ask it about every call. */
public final class WorkerMain implements JvmListener {
  private static final ThreadLocal<Integer> THREAD_ID =
      ThreadLocal.withInitial(WorkerMain::threadId);
  private static final ThreadLocal<@Nullable List<Frame>> DELETING_FOR = new ThreadLocal<>();

  private final DataInputStream in;
  private final DataOutputStream out;
  private final ThreadLocal<Boolean> resultWanted = ThreadLocal.withInitial(() -> false);
  private final Queue<Thread> shutdownHooks = new ConcurrentLinkedQueue<>();

  /** The paths given to {@code deleteOnExit}, in order, each with the stack that first gave it. */
  private final Map<String, List<Frame>> toDelete = new LinkedHashMap<>();

  private final Stragglers stragglers = new Stragglers();
  private boolean running;
  private volatile boolean otherUser;

  private volatile @Nullable Work work;

  private WorkerMain() throws IOException {
    in = new DataInputStream(new BufferedInputStream(new FileInputStream("/proc/self/fd/3")));
    out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream("/proc/self/fd/4")));
  }

  /**
   * Serve until the search closes the pipe. The JVM then halts, so that no shutdown hook acts
   * unobserved.
   */
  public static void serve(Instrumentation instrumentation) {
    try {
      new WorkerMain().loop(instrumentation);
    } catch (IOException searchHasGone) {
      // Nobody is left to tell.
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private void loop(Instrumentation instrumentation) throws IOException {
    Work entry;
    try {
      String spec = Wire.readText(in);
      List<String> arguments = Wire.readTexts(in);
      if (spec.equals(Wire.TESTS)) {
        new Standstill().watch(() -> send(Wire.STILL));
        entry = new JvmTests(arguments);
      } else {
        entry = new EntryPoint(spec, arguments);
      }
      work = entry;
      NativeCode.load();
      JvmInterceptor.Subscription unused =
          JvmInterceptor.install(() -> instrumentation).listen(this);
      if (!entry.isProgram()) {
        HandOvers.install(instrumentation, shownByTheSuitesRun -> {});
      }
    } catch (UsageException e) {
      out.write(e instanceof UnsupportedSystemException ? Wire.UNSUPPORTED : Wire.REFUSED);
      Wire.writeText(out, String.valueOf(e.getMessage()));
      out.flush();
      return;
    }
    out.write(Wire.READY);
    out.flush();
    while (in.read() == Wire.GO) {
      long timeout = in.readLong();
      otherUser = in.readBoolean();
      String test = Wire.readText(in);
      long deadline = System.nanoTime() + timeout * 9 / 10;
      // A stream of its own for each run: the last may have buffered the input, or closed it.
      InputStream input = new BufferedInputStream(new FileInputStream("/proc/self/fd/5"));
      System.setIn(input);
      if (entry.isProgram()) {
        stragglers.begin();
      }
      synchronized (this) {
        running = true;
      }
      String failure = entry.run(test);
      boolean unusedFlag = Thread.interrupted();
      if (entry.isProgram()) {
        awaitThreads(deadline, timeout);
        runShutdownHooks();
        deleteAsAtExit();
      }
      shutdownHooks.clear();
      flushOutput();
      input.close();
      synchronized (this) {
        running = false;
        out.write(Wire.DONE);
        Wire.writeText(out, failure);
        out.flush();
      }
    }
  }

  /** The search keeps the time, and kills a worker that overruns it. Just before, it learns why. */
  private void awaitThreads(long first, long timeout) {
    Consumer<String> leftBehind = name -> event(Event.LEAVES_THREAD, name);
    long deadline = first;
    for (String busy;
        (busy = stragglers.await(deadline, timeout, leftBehind)) != null;
        deadline += timeout) {
      send(Wire.OVERDUE, "The thread \"" + busy + "\" was still at work at the time-out.");
    }
  }

  @Override
  public void framework(String method, @Nullable Object[] arguments) {
    requireNonNull(work).entered(method);
  }

  @Override
  public void shutdownHook(Thread hook) {
    shutdownHooks.add(hook);
  }

  @Override
  public void virtualThread(Thread thread) {
    stragglers.startedVirtual(thread);
  }

  /** Each run stands for a whole program, so the hooks that it added are part of it. */
  private void runShutdownHooks() {
    for (Thread hook; (hook = shutdownHooks.poll()) != null; ) {
      try {
        if (Runtime.getRuntime().removeShutdownHook(hook)) {
          hook.start();
          hook.join();
        }
      } catch (InterruptedException | IllegalStateException goingDown) {
        // Another thread has called System.exit, which runs the hooks itself.
        return;
      }
    }
  }

  /**
   * The JDK deletes them after the hooks, last first. Each counts at the line that asked for it.
   */
  private void deleteAsAtExit() {
    List<Map.Entry<String, List<Frame>>> files;
    synchronized (this) {
      files = new ArrayList<>(new LinkedHashMap<>(toDelete).entrySet());
      toDelete.clear();
    }
    Collections.reverse(files);
    for (Map.Entry<String, List<Frame>> file : files) {
      DELETING_FOR.set(file.getValue());
      boolean unused = new File(file.getKey()).delete();
    }
    DELETING_FOR.remove();
  }

  @SuppressWarnings("SystemOut")
  private static void flushOutput() {
    System.out.flush();
    System.err.flush();
  }

  private static int threadId() {
    try {
      return Integer.parseInt(
          Paths.leaf(Files.readSymbolicLink(Path.of("/proc/thread-self")).toString()));
    } catch (IOException e) {
      return (int) ProcessHandle.current().pid();
    }
  }

  @Override
  public int before(Request request) {
    List<Frame> asked = DELETING_FOR.get();
    List<Frame> frames = asked != null ? asked : requireNonNull(work).frames(request);
    if (frames == null) {
      return 0;
    }
    int thread = THREAD_ID.get();
    synchronized (this) {
      if (!running) {
        return 0;
      }
      try {
        out.write(Wire.CALL);
        out.writeInt(thread);
        Wire.writeRequest(out, request);
        Wire.writeFrames(out, frames);
        out.flush();
        int errno = in.readInt();
        resultWanted.set(errno == 0);
        if (errno >= 0) {
          stragglers.called();
        }
        return Math.max(0, errno);
      } catch (IOException searchHasGone) {
        return Errno.EIO.number;
      }
    }
  }

  @Override
  public boolean hasOtherUser() {
    return otherUser;
  }

  @Override
  public synchronized boolean isOtherUsers(long device, long inode) {
    if (!running) {
      return false;
    }
    try {
      out.write(Wire.OWNER);
      out.writeLong(device);
      out.writeLong(inode);
      out.flush();
      return in.readBoolean();
    } catch (IOException searchHasGone) {
      return false;
    }
  }

  @Override
  public void after(String result) {
    if (resultWanted.get()) {
      resultWanted.set(false);
      send(Wire.RESULT, Integer.toString(THREAD_ID.get()), result);
    }
  }

  @Override
  public void event(Event event, String detail) {
    if (event == Event.STARTS_PROCESS) {
      starting(detail, requireNonNull(work).stack());
    } else if (event == Event.DELETES_ON_EXIT && requireNonNull(work).isProgram()) {
      List<Frame> frames = requireNonNull(work).stack();
      synchronized (this) {
        toDelete.putIfAbsent(detail, frames);
      }
    } else {
      send(Wire.EVENT, event.name(), detail);
    }
  }

  /** The search must have the stack before the new process makes its first call. */
  private synchronized void starting(String program, List<Frame> frames) {
    try {
      if (running) {
        out.write(Wire.START);
        Wire.writeText(out, program);
        // A virtual thread may have changed its carrier since its last call.
        out.writeInt(threadId());
        Wire.writeFrames(out, frames);
        out.flush();
        in.readBoolean();
      }
    } catch (IOException searchHasGone) {
      // The next call fails.
    }
  }

  private synchronized void send(int kind, String... texts) {
    try {
      if (running) {
        out.write(kind);
        for (String text : texts) {
          Wire.writeText(out, text);
        }
        if (kind != Wire.RESULT) {
          out.flush();
        }
      }
    } catch (IOException searchHasGone) {
      // The next call fails.
    }
  }
}
