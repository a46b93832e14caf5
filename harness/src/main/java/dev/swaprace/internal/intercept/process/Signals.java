package dev.swaprace.internal.intercept.process;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.system.linux.Fs;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Deal with signals that come while a call is stopped. Unless the handler has {@code SA_RESTART},
 * the call then fails with EINTR, which it never would without Swaprace.
 */
final class Signals {
  private static final int SIGCHLD = 17;
  private static final int SIGSYS = 31;

  private static final long SA_RESTART = 0x10000000;

  /**
   * The signals that programs arrange to get as they work. Each one that is watched costs every run
   * a stop, since {@code posix_spawn} resets them all.
   */
  private static final Map<Integer, String> NAMES =
      Map.of(
          10,
          "SIGUSR1",
          12,
          "SIGUSR2",
          14,
          "SIGALRM",
          SIGCHLD,
          "SIGCHLD",
          26,
          "SIGVTALRM",
          27,
          "SIGPROF",
          29,
          "SIGIO",
          34,
          "SIGRTMIN");

  static final Set<Integer> WATCHED = NAMES.keySet();

  private record Handler(int process, int signal) {}

  private final CallHandler handler;
  private final Set<Handler> interrupting = new LinkedHashSet<>();
  private long firstId;
  private long lowest;
  private long highest;
  private long received;

  Signals(CallHandler handler) {
    this.handler = handler;
  }

  /** Look at a {@code sigaction} before it is made. */
  void installing(Notification call) {
    int signal = (int) call.number(0);
    ByteBuffer action = call.struct(1, 16);
    if (action.limit() < 16) {
      return;
    }
    boolean interrupts = action.getLong(0) > 1 && (action.getLong(8) & SA_RESTART) == 0;
    if (signal == SIGCHLD) {
      // For other signals the flag would change what a program does: an alarm could end no read.
      if (interrupts) {
        call.write(1, action.putLong(8, action.getLong(8) | SA_RESTART));
      }
    } else if (interrupts && !catchesEverything(call.thread())) {
      Handler added = new Handler(Fs.processOf(call.thread()), signal);
      interrupting.add(added);
      handler.note(
          "The target handles "
              + name(added)
              + " without SA_RESTART. Under Swaprace, that signal can make a path call fail with"
              + " EINTR.");
    } else if (!interrupting.isEmpty()) {
      Handler removed = new Handler(Fs.processOf(call.thread()), signal);
      if (interrupting.equals(Set.of(removed))) {
        conclude();
      }
      interrupting.remove(removed);
    }
  }

  /** A program that catches every fatal signal, as bash does, only means to clean up and die. */
  private static boolean catchesEverything(int thread) {
    return catches(thread, SIGSYS);
  }

  /** Say whether a thread's process has a handler for a signal. */
  static boolean catches(int thread, int signal) {
    String caught = Fs.status(Integer.toString(thread), "SigCgt");
    return !caught.isEmpty() && (Long.parseUnsignedLong(caught, 16) >>> (signal - 1) & 1) != 0;
  }

  /**
   * Count a call that was answered. The kernel numbers calls in turn, so a gap is one withdrawn.
   */
  void answered(long id) {
    if (!interrupting.isEmpty()) {
      firstId = received++ == 0 ? id : firstId;
      lowest = Math.min(lowest, id - firstId);
      highest = Math.max(highest, id - firstId);
    }
  }

  /** Say so if a signal withdrew a call while such a handler was in place. */
  void conclude() {
    if (received > 0 && highest - lowest + 1 > received) {
      handler.gap(
          "A signal interrupted a call that Swaprace had stopped, and the target handles "
              + name(interrupting.iterator().next())
              + " without SA_RESTART, so the call may have failed with EINTR and misled it. Turn"
              + " its timer off for the test, or install the handler with SA_RESTART (in Python,"
              + " signal.siginterrupt(signal, False)).");
    }
    lowest = 0;
    highest = 0;
    received = 0;
  }

  private static String name(Handler known) {
    return requireNonNull(NAMES.get(known.signal()));
  }
}
