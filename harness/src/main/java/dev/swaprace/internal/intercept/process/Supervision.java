package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.intercept.stack.NodeStack;
import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.intercept.stack.StoppedThread;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Signature;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Poll;
import dev.swaprace.internal.system.linux.StatBuffer;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.model.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Serve the calls of one program and all its descendants, until the last has gone. */
final class Supervision {
  private static final int LISTENER = 0;
  private static final int OUTPUT = 1;
  private static final int EXIT = 2;
  private static final long REAP_NANOS = 10_000_000;

  /** The start of the path that a test runner's plug-in pretends to look for. */
  private static final String TEST_MARK = "/proc/self/swaprace-test:";

  private record Unanswered(Request request, @Nullable Call call) {}

  private final Filter filter;
  private final FilteredStart start;
  private final Sessions sessions;
  private final CallHandler handler;
  private final Output output;
  private final Tracer tracer = new Tracer();
  private final Detours detours = new Detours(tracer);
  private final ConfinedCalls confined;
  private final Notification notification;
  private final Poll poll;
  private final Signals signals;
  private final OtherOwner owners;
  private final Messages messages;
  private final List<Integer> leaders = new ArrayList<>();
  private final Map<Integer, Unanswered> unanswered = new HashMap<>();
  private Stacks stacks;
  private boolean executing;
  private int exitWatch = -1;
  private @Nullable Integer exitCode;

  Supervision(
      Filter filter,
      FilteredStart start,
      int listener,
      Sessions sessions,
      CallHandler handler,
      Output output,
      Stacks stacks,
      Confinement confinement) {
    this.stacks = stacks;
    this.filter = filter;
    this.start = start;
    this.sessions = sessions;
    this.handler = handler;
    this.output = output;
    notification = new Notification(listener);
    confined = new ConfinedCalls(confinement, notification, detours);
    signals = new Signals(handler);
    owners = new OtherOwner(handler, notification);
    messages = new Messages(notification, leaders);
    poll = new Poll(listener, output.readingEnd(), -1);
  }

  ProcessInterceptor.Exit serve(Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    long nextReaping = System.nanoTime() + REAP_NANOS;
    boolean finished = false;
    try {
      while (!finished && !handler.exhausted() && deadline - System.nanoTime() > 0) {
        // A target may wait for a daemon of its own to be gone, and a zombie is not.
        if (System.nanoTime() - nextReaping >= 0) {
          sessions.reapOrphans();
          nextReaping = System.nanoTime() + REAP_NANOS;
        }
        long wait = Math.min(REAP_NANOS, detours.advance());
        if (!poll.await(Math.min(wait, deadline - System.nanoTime()))) {
          continue;
        }
        if (poll.readable(LISTENER)) {
          if (notification.receive()) {
            answer();
          }
        } else {
          finished = poll.hungUp(LISTENER);
        }
        if (poll.readable(OUTPUT)) {
          output.collect();
        }
        if (poll.readable(EXIT)) {
          // Older kernels count a process as a user of the filter until it is reaped.
          reap();
          poll.set(EXIT, -1);
        }
      }
      boolean lingered = !finished && exitCode != null;
      if (!finished) {
        sessions.kill(leaders);
      }
      detours.finish();
      betweenRuns(() -> {});
      int code = reap();
      return new ProcessInterceptor.Exit(
          code, !finished && !handler.exhausted(), lingered, output.take());
    } finally {
      // They must die before the listener closes, or they would live on with every path call
      // failing.
      if (!finished) {
        sessions.kill(leaders);
      }
      detours.finish();
      sessions.forget(leaders);
      sessions.reapOrphans();
      Fs.close(exitWatch);
    }
  }

  /** Wait until the program has started, on another thread than the one that serves it. */
  int process() {
    return start.process();
  }

  private int reap() {
    if (exitCode == null) {
      int process = leaders.isEmpty() && start.isAlive() ? -Errno.EAGAIN.number : start.process();
      exitCode = process < 0 ? process : Spawn.reap(process);
    }
    return exitCode;
  }

  /** End one of several runs of the same program, and make a change while no call is in hand. */
  synchronized void betweenRuns(Runnable change) {
    signals.conclude();
    stacks.forgetAnnouncements();
    change.run();
  }

  synchronized void readStacksWith(Stacks other) {
    stacks = other;
  }

  private boolean isObserved(int thread) {
    return !(handler instanceof Relay relay)
        || relay.observesLeader
        || !Fs.lstat("/proc/" + leaders.get(0) + "/task/" + thread).exists();
  }

  private synchronized void answer() {
    int thread = notification.thread();
    if (thread == start.threadId()) {
      reply(0);
      return;
    }
    if (leaders.isEmpty()) {
      lead(thread);
      exitWatch = (int) Syscall.PIDFD_OPEN.call(thread, 0, 0);
      poll.set(EXIT, exitWatch);
    }
    if (detours.holds(thread)) {
      if (!detours.hasChanged(thread)) {
        reply(Tracer.RESTART);
      } else if (reply(0)) {
        unanswered.remove(thread);
      }
      return;
    }
    int number = notification.call();
    int answer = 0;
    boolean observed = isObserved(thread);
    CallHandler observer = observed ? handler : ProcessInterceptor.IGNORE;
    if (!notification.isNative() || number < 0 || number > Filter.LAST_KNOWN) {
      observer.gap(
          notification.isNative() && number < 0x40000000
              ? "The target makes system call "
                  + number
                  + ", which is newer than this Swaprace. Upgrade Swaprace."
              : "The target uses a 32-bit system-call interface, which is not intercepted. Use a"
                  + " 64-bit build of it.");
      answer = confined.onUnknown();
    } else if (number == Filter.SETSID) {
      lead(Fs.processOf(thread));
    } else if (OtherOwner.BY_DESCRIPTOR.contains(number)) {
      answer = onDescriptor(thread, observer);
      answer = answer == 0 ? confined.onOther() : answer;
    } else if (ConfinedCalls.takes(number)) {
      answer = confined.onOther();
    } else if (number == Filter.MMAP) {
      handler.maps("/proc/" + thread + "/fd/" + (int) notification.number(4));
    } else if (Messages.CALLS.contains(number)) {
      answerMessages(thread, observer);
      return;
    } else if (number == Filter.SIGACTION) {
      if (executing && observed) {
        signals.installing(notification);
      }
    } else {
      Signature signature = filter.signature(number);
      if (signature != null) {
        answerPathCall(signature, thread, observer);
        return;
      }
      observer.gap(
          "The target calls "
              + Filter.BLINDING.get(number)
              + ", after which its paths cannot be followed. Test the part of it that runs"
              + " without.");
    }
    reply(answer);
  }

  private void answerPathCall(Signature signature, int thread, CallHandler observer) {
    // What comes before the first exec is posix_spawn's own work.
    executing |= signature.operation() == Operation.EXEC;
    if (signature.operation() == Operation.BIND) {
      messages.bound();
    }
    Request request = executing ? signature.decode(notification) : null;
    if (notification.denied()) {
      observer.gap(
          "The target's memory cannot be read, so its paths are unknown: it is not dumpable, or the"
              + " system forbids ptrace access to it. Run \"swaprace doctor\".");
    }
    if (request == null) {
      int answer = executing && concernsOwner(signature) ? onDescriptor(thread, observer) : 0;
      reply(answer == 0 && executing ? confined.withoutPath(signature) : answer);
      return;
    }
    if (request.checks() && request.paths().get(0).path().startsWith(NodeStack.MARK)) {
      stacks.announce(thread, notification.number(signature.layout().indexOf('p')));
      reply(Errno.ENOENT.number);
      return;
    }
    if (request.checks() && request.paths().get(0).path().startsWith(TEST_MARK)) {
      String text = stacks.textAt(thread, notification.number(signature.layout().indexOf('p')));
      if (text.startsWith(TEST_MARK)) {
        observer.announced(thread, text.substring(TEST_MARK.length()));
      }
      reply(Errno.ENOENT.number);
      return;
    }
    Call call = handleOnce(request, thread, observer);
    int answer =
        call == null
            ? 0
            : call.injected() == 0 && handler.hasOtherUser()
                ? owners.onPath(call)
                : call.injected();
    if (answer == 0) {
      answer = confined.onPath(signature, request, thread == leaders.get(0));
    }
    if (answer == 0 && request.operation() == Operation.EXEC) {
      answer =
          new ExecEnvironment(notification, signature)
              .amend(handler, stacks, detours, thread == leaders.get(0));
    }
    if (!reply(answer) || answer == Tracer.RESTART) {
      unanswered.put(thread, new Unanswered(request, call));
    }
  }

  private void answerMessages(int thread, CallHandler observer) {
    Unanswered last = null;
    int answer = 0;
    for (Request request : messages.read(handler)) {
      Call call = handleOnce(request, thread, observer);
      last = new Unanswered(request, call);
      answer = answer == 0 && call != null ? call.injected() : answer;
    }
    if (!reply(answer) && last != null) {
      unanswered.put(thread, last);
    }
  }

  /** A call that was withdrawn comes again, and is still the same call. */
  private @Nullable Call handleOnce(Request request, int thread, CallHandler observer) {
    Unanswered earlier = unanswered.isEmpty() ? null : unanswered.remove(thread);
    return earlier != null && earlier.request().equals(request)
        ? earlier.call()
        : handle(request, thread, observer);
  }

  private @Nullable Call handle(Request request, int thread, CallHandler observer) {
    StoppedThread stopped =
        new StoppedThread() {
          @Override
          public int id() {
            return thread;
          }

          @Override
          public Request request() {
            return request;
          }

          @Override
          public long framePointer() {
            return tracer.framePointer(thread, Supervision.this::reply, thread == leaders.get(0));
          }
        };
    Call call = observer.before(request, thread, stacks.of(stopped));
    if (request.operation() == Operation.EXEC) {
      stacks.executing(stopped);
    }
    return call;
  }

  private int onDescriptor(int thread, CallHandler observer) {
    String path =
        observer.watchesDescriptors()
            ? Fs.readLink("/proc/" + thread + "/fd/" + (int) notification.number(0))
            : null;
    if (path != null) {
      observer.usedDescriptor(path);
    }
    // A JVM that reports its own path calls leaves these to the supervisor.
    return handler.hasOtherUser() ? owners.onDescriptor() : 0;
  }

  /** With an empty path, these calls are on their descriptor. */
  private boolean concernsOwner(Signature signature) {
    return signature.layout().startsWith("d")
        && (StatBuffer.filledBy(notification.call()) != null
            || signature.operation() == Operation.CHMOD
            || signature.operation() == Operation.CHOWN);
  }

  private boolean reply(int errno) {
    boolean waiting = notification.answer(errno);
    if (waiting) {
      signals.answered(notification.id());
    }
    return waiting;
  }

  private void lead(int process) {
    if (!leaders.contains(process)) {
      leaders.add(process);
      sessions.add(process, leaders.size() == 1);
    }
  }
}
