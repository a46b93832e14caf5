package dev.swaprace.internal.intercept.process;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Poll;
import dev.swaprace.internal.system.linux.Syscall;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keep a program running under the interceptor from run to run, with pipes to its standard input
 * and output.
 */
public final class Resident implements AutoCloseable {

  private static final int SET_FLAGS = 4;
  private static final int SIGALRM = 14;

  /** A pipe takes so many bytes whole or not at all. */
  private static final int ATOMIC = 4096;

  private static final int MAX_UNREAD = 64 << 20;

  private final Relay relay;
  private final Output output = new Output();
  private final int[] down = Fs.pipe();
  private final int[] up = Fs.pipe();
  private final Poll poll = new Poll(up[0]);
  private final ByteArrayOutputStream unread = new ByteArrayOutputStream();
  private final Supervised program;
  private final Set<String> standing = new HashSet<>();

  /**
   * Start it.
   *
   * @param replies whether its standard output is for {@link #received}, and not for {@link
   *     #output}
   */
  public Resident(
      Launch launch, boolean replies, CallHandler first, Stacks stacks, Sessions sessions) {
    relay = new Relay(first, true);
    Syscall.FCNTL.call(down[1], SET_FLAGS, Fs.NONBLOCK);
    try {
      program =
          new Supervised(
              launch,
              output,
              relay,
              stacks,
              sessions,
              down[0],
              replies ? up[1] : output.writingEnd(),
              output.writingEnd());
    } catch (RuntimeException e) {
      closePipes();
      throw e;
    }
  }

  /** Give its calls to another handler from now on. */
  public void turnTo(CallHandler handler) {
    program.turnTo(handler);
  }

  public boolean isAlive() {
    return program.isAlive();
  }

  /** Say whether it was ended from outside, and not by itself. */
  public boolean wasStopped() {
    return relay.stopping;
  }

  /** Wait until it has gone, and give its exit code. */
  public int exitCode() {
    return program.exitCode();
  }

  /** Hand over what it has printed since the last time. */
  public String output() {
    return program.output();
  }

  /** Write to its standard input, and say whether it took all by a {@link System#nanoTime}. */
  public boolean send(byte[] bytes, long deadline) {
    for (int done = 0; done < bytes.length; ) {
      int end = Math.min(bytes.length, done + ATOMIC);
      if (Fs.write(down[1], Arrays.copyOfRange(bytes, done, end)) == 0) {
        done = end;
      } else if (isAlive() && deadline - System.nanoTime() > 0) {
        listen(Duration.ofMillis(1));
      } else {
        return false;
      }
    }
    return true;
  }

  /** Wait until it writes to its standard output, for a while at most. Say whether it did. */
  public boolean listen(Duration most) {
    byte[] more = poll.await(most.toNanos()) ? Fs.read(up[0]) : null;
    if (more != null && unread.size() < MAX_UNREAD) {
      unread.writeBytes(more);
    }
    return more != null;
  }

  /** Hand over what {@link #listen} has taken in. */
  public byte[] received() {
    byte[] bytes = unread.toByteArray();
    unread.reset();
    return bytes;
  }

  /** Learn how it waits when it has no work in hand. */
  public void rests() {
    program.threads().stream().map(Activity::poll).forEach(standing::add);
  }

  /**
   * Look at its busiest thread, given how soon a timer must be due to count. With none left, it is
   * busy ending.
   */
  public Activity activity(Duration soon) {
    return program.threads().stream()
        .map(thread -> Activity.of(thread, soon, standing))
        .filter(activity -> activity != Activity.GONE)
        .max(Comparator.naturalOrder())
        .orElse(Activity.BUSY);
  }

  /**
   * Say whether a timer may wake it that no thread's wait shows: an alarm, or one that it reads.
   */
  public boolean mayHaveTimer() {
    return held().contains("anon_inode:[timerfd]")
        || program.threads().stream()
            .map(Fs::processOf)
            .distinct()
            .anyMatch(
                process ->
                    !Fs.text("/proc/" + process + "/timers").isEmpty()
                        || Signals.catches(process, SIGALRM));
  }

  /** List what its descriptors and working directories stand for, as {@code /proc} writes that. */
  public Set<String> held() {
    Set<String> held = new HashSet<>();
    for (int process : program.threads().stream().map(Fs::processOf).collect(toSet())) {
      Stream.concat(
              Stream.of("cwd"),
              Fs.names("/proc/" + process + "/fd").stream().map(descriptor -> "fd/" + descriptor))
          .map(name -> Fs.readLink("/proc/" + process + "/" + name))
          .filter(Objects::nonNull)
          .forEach(held::add);
    }
    return held;
  }

  /** Have all its processes killed, without waiting for that. */
  public void stop() {
    program.stop();
  }

  @Override
  public void close() {
    program.end();
    closePipes();
  }

  private void closePipes() {
    List.of(down[0], down[1], up[0], up[1]).forEach(Fs::close);
    output.close();
  }
}
