package dev.swaprace.internal.targets.worker;

import dev.swaprace.internal.intercept.jvm.JvmListener;
import dev.swaprace.internal.intercept.process.Input;
import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.process.Output;
import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.process.Sessions;
import dev.swaprace.internal.intercept.process.Spawn;
import dev.swaprace.internal.intercept.process.Supervised;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Poll;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.inprocess.JvmEvents;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hold one worker JVM, and the pipes to it. */
public final class Worker implements AutoCloseable {
  private static final Duration START_UP = Duration.ofSeconds(60);

  /** Between two signs of a standstill, the JVM's own threads use less processor time than this. */
  private static final Duration IDLE = Duration.ofMillis(30);

  /** Equal for two targets that one worker can serve. */
  final Object job;

  private final Sessions sessions;
  private final Output output = new Output();
  private final Input input;
  private final int toWorker;
  private final int fromWorker;
  private final int process;

  /** Null on a system that lacks the interceptor for commands. */
  private final @Nullable Supervised supervised;

  private final @Nullable Children children;
  private final boolean runsTests;
  private Duration usedWhenStill = Duration.ZERO;
  private final DataInputStream in;
  private long deadline;
  private boolean ready;
  private boolean dead;

  public Worker(
      Launch launch,
      String spec,
      List<String> arguments,
      byte[] fed,
      Object job,
      Sessions sessions) {
    this.job = job;
    input = Input.of(fed);
    this.sessions = sessions;
    int[] down = Fs.pipe();
    int[] up = Fs.pipe();

    int[] descriptors = {
      input.descriptor(),
      output.writingEnd(),
      output.writingEnd(),
      down[0],
      up[1],
      input.descriptor()
    };
    supervised =
        ProcessInterceptor.works(sessions)
            ? new Supervised(launch, output, sessions, descriptors)
            : null;
    process =
        supervised == null
            ? ProcessInterceptor.startUnobserved(launch, descriptors)
            : supervised.process();
    children = supervised == null ? null : new Children(supervised);
    runsTests = spec.equals(Wire.TESTS);
    List.of(down[0], up[1]).forEach(Fs::close);
    toWorker = down[1];
    fromWorker = up[0];
    in = new DataInputStream(new Incoming());
    dead = process < 0;
    if (!dead) {
      if (supervised == null) {
        sessions.add(process);
      }
      send(
          out -> {
            Wire.writeText(out, spec);
            Wire.writeTexts(out, arguments);
          });
    }
  }

  boolean readItsInput() {
    return input.wasRead();
  }

  public int process() {
    return dead ? 0 : process;
  }

  /** Run the target once, or one test. After a time-out or an exit this worker is dead. */
  public Ending run(
      String test, CallHandler handler, Lane lane, Duration timeout, int expectedExit) {
    if (dead) {
      return new Ending(
          Ending.Status.FAILED,
          127,
          null,
          "could not start a JVM: " + Errno.describe(-process),
          "");
    }
    try {
      deadline = System.nanoTime() + lane.atMost(START_UP).toNanos();
      awaitReady();
      deadline = System.nanoTime() + lane.atMost(timeout).toNanos();
      input.rewind();
      if (children != null) {
        children.turnTo(handler, lane);
      }
      send(
          out -> {
            out.write(Wire.GO);
            out.writeLong(timeout.toNanos());
            out.writeBoolean(handler.hasOtherUser());
            Wire.writeText(out, test);
          });
      Map<String, Call> pending = new HashMap<>();
      while (!handler.exhausted()) {
        int kind = in.readUnsignedByte();
        if (kind == Wire.DONE) {
          String thrown = Wire.readText(in);
          if (!childrenSettle(handler)) {
            return lingered();
          }
          if (handler.exhausted()) {
            break;
          }
          // A class that is missing is a faulty set-up, and no refusal.
          boolean expected =
              expectedExit == 1
                  || (expectedExit == Options.ANY_EXIT
                      && !thrown.startsWith("NoClassDefFoundError"));
          return thrown.isEmpty()
              ? Ending.exited(0, expectedExit, printed())
              : Ending.threw(null, thrown, expected, printed());
        }
        serve(kind, handler, lane, pending);
      }
      return Ending.exited(end(true), 0, printed());
    } catch (InterruptedIOException e) {
      end(true);
      return Ending.timedOut("ran past the time-out", printed());
    } catch (IOException exited) {
      if (!runsTests && !childrenSettle(handler)) {
        return lingered();
      }
      int code = end(false);
      if (!ready) {
        throw new UsageException(
            "The worker JVM did not start ("
                + String.join(" ", printed().strip().lines().limit(2).toList())
                + "). Check each --jvm-arg.",
            exited);
      }
      return Ending.exited(code, expectedExit, printed());
    } finally {
      if (children != null) {
        children.turnAway();
      }
    }
  }

  /** Wait for the processes that the run has left, and say whether the worker can go on. */
  private boolean childrenSettle(CallHandler handler) {
    if (children == null) {
      return true;
    }
    Duration left = Duration.ofNanos(deadline - System.nanoTime());
    if (!runsTests) {
      return children.end(left);
    }
    if (!children.rest(left)) {
      handler.gap(
          "A process that was started during the test was still at work after it, so its later"
              + " calls were not raced. Make the test wait for that process, or end it.");
    }
    return true;
  }

  private Ending lingered() {
    end(true);
    return Ending.timedOut("left a process running past the time-out", printed());
  }

  private void awaitReady() throws IOException {
    int kind = ready ? Wire.READY : in.readUnsignedByte();
    if (kind != Wire.READY) {
      String message = Wire.readText(in);
      throw kind == Wire.UNSUPPORTED
          ? new UnsupportedSystemException(message)
          : new UsageException(message);
    }
    ready = true;
  }

  private void serve(int kind, CallHandler handler, Lane lane, Map<String, Call> pending)
      throws IOException {
    if (kind == Wire.CALL) {
      int thread = in.readInt();
      Request request = Wire.readRequest(in);
      List<Frame> frames = Wire.readFrames(in);
      Call call;
      synchronized (handler) {
        call = handler.before(request, thread, () -> Site.of(request, frames));
      }
      if (call != null) {
        pending.put(Integer.toString(thread), call);
      }
      int refusal = supervised == null ? lane.boundary().admit(request, thread) : 0;
      send(out -> out.writeInt(refusal != 0 ? refusal : call == null ? -1 : call.injected()));
    } else if (kind == Wire.START) {
      String program = Wire.readText(in);
      int thread = in.readInt();
      List<Frame> frames = Wire.readFrames(in);
      if (children == null) {
        handler.gap(
            "The target starts a process ("
                + program
                + "), whose calls this system does not let Swaprace see. Run \"swaprace doctor\".");
      } else {
        children.starting(thread, frames);
      }
      send(out -> out.writeBoolean(true));
    } else if (kind == Wire.OVERDUE) {
      handler.note(Wire.readText(in));
    } else if (kind == Wire.STILL) {
      if (hasBeenIdle()) {
        handler.standsStill();
      }
    } else if (kind == Wire.OWNER) {
      boolean others = handler.isOtherUsers(in.readLong(), in.readLong());
      send(out -> out.writeBoolean(others));
    } else if (kind == Wire.RESULT) {
      Call call = pending.remove(Wire.readText(in));
      String result = Wire.readText(in);
      if (call != null) {
        call.finish(result);
      }
    } else {
      JvmEvents.report(JvmListener.Event.valueOf(Wire.readText(in)), Wire.readText(in), handler);
    }
  }

  private boolean hasBeenIdle() {
    Duration before = usedWhenStill;
    Optional<Duration> used =
        ProcessHandle.of(process).flatMap(jvm -> jvm.info().totalCpuDuration());
    usedWhenStill = used.orElse(before);
    return used.filter(now -> now.minus(before).compareTo(IDLE) < 0).isPresent();
  }

  private String printed() {
    return supervised == null ? output.take() : supervised.output();
  }

  private interface Message {
    void writeTo(DataOutputStream out) throws IOException;
  }

  private void send(Message message) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      message.writeTo(new DataOutputStream(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Fs.write(toWorker, bytes.toByteArray());
  }

  private int end(boolean force) {
    dead = true;
    if (supervised != null) {
      // With its pipe closed it is already ending, and its exit code stands.
      sessions.kill(List.of(process));
      supervised.stop();
      return supervised.exitCode();
    }
    if (force) {
      Syscall.KILL.call(process, 9, 0);
    }
    int code = Spawn.reap(process);
    sessions.kill(List.of(process));
    sessions.forget(List.of(process));
    return code;
  }

  @Override
  public void close() {
    if (!dead || supervised != null) {
      end(true);
    }
    if (children != null) {
      children.close();
    }
    Fs.close(toWorker);
    Fs.close(fromWorker);
    output.close();
    input.close();
  }

  /** Read from the worker until the deadline, and meanwhile keep its output flowing. */
  private final class Incoming extends InputStream {
    private final Poll poll = new Poll(fromWorker, output.readingEnd());
    private ByteArrayInputStream buffer = new ByteArrayInputStream(new byte[0]);

    @Override
    public int read() throws IOException {
      return fill().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return length == 0 ? 0 : fill().read(into, offset, length);
    }

    private InputStream fill() throws IOException {
      while (buffer.available() == 0) {
        long left = deadline - System.nanoTime();
        if (left <= 0 || !poll.await(left)) {
          throw new InterruptedIOException();
        }
        if (poll.readable(1)) {
          output.collect();
        }
        if (poll.readable(0)) {
          buffer =
              new ByteArrayInputStream(
                  Objects.requireNonNullElse(Fs.read(fromWorker), new byte[0]));
        } else if (poll.hungUp(0)) {
          throw new EOFException();
        }
      }
      return buffer;
    }
  }
}
