package dev.swaprace.internal.intercept.process;

import static java.util.stream.Collectors.toMap;

import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Fs;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Say whether a program has work in hand, by the system calls that its threads wait in. */
public enum Activity {
  GONE,
  /** Only input can wake it, or a timer that is far off. */
  RESTING,
  /** It may wake by itself soon. */
  TIMED,
  BUSY;

  private static final int NEVER = -1;
  private static final int ALWAYS = -2;
  private static final int ABSENT = -3;

  /**
   * Describe a call in which a thread waits, by its numbers on x86_64 and aarch64.
   *
   * @param limit which argument is its time-out
   * @param inMillis whether that is a number, and not an address
   */
  private record Wait(String name, int x86, int arm, int limit, boolean inMillis) {}

  private static final Map<String, Wait> WAITS =
      Stream.of(
              new Wait("read", 0, 63, NEVER, false),
              new Wait("readv", 19, 65, NEVER, false),
              new Wait("recvfrom", 45, 207, NEVER, false),
              new Wait("recvmsg", 47, 212, NEVER, false),
              new Wait("accept", 43, 202, NEVER, false),
              new Wait("accept4", 288, 242, NEVER, false),
              new Wait("wait4", 61, 260, NEVER, false),
              new Wait("waitid", 247, 95, NEVER, false),
              new Wait("pause", 34, ABSENT, NEVER, false),
              new Wait("rt_sigsuspend", 130, 133, NEVER, false),
              new Wait("rt_sigtimedwait", 128, 137, 2, false),
              new Wait("futex", 202, 98, 3, false),
              new Wait("poll", 7, ABSENT, 2, true),
              new Wait("ppoll", 271, 73, 2, false),
              new Wait("select", 23, ABSENT, 4, false),
              new Wait("pselect6", 270, 72, 4, false),
              new Wait("epoll_wait", 232, ABSENT, 3, true),
              new Wait("epoll_pwait", 281, 22, 3, true),
              new Wait("epoll_pwait2", 441, 441, 3, false),
              new Wait("nanosleep", 35, 101, ALWAYS, false),
              new Wait("clock_nanosleep", 230, 115, ALWAYS, false),
              new Wait("restart_syscall", 219, 128, ALWAYS, false))
          .filter(wait -> Arch.CURRENT.pick(wait.x86(), wait.arm()) != ABSENT)
          .collect(
              toMap(
                  wait -> Integer.toString(Arch.CURRENT.pick(wait.x86(), wait.arm())),
                  wait -> wait));

  /**
   * Name a thread's wait for descriptors, if that has a time-out in milliseconds; or give nothing.
   */
  static String poll(int thread) {
    return poll(thread, callOf(thread));
  }

  private static String poll(int thread, String[] call) {
    Wait wait = WAITS.get(call[0]);
    return wait == null || !wait.inMillis() ? "" : thread + wait.name() + call[1 + wait.limit()];
  }

  private static String[] callOf(int thread) {
    return Fs.text("/proc/" + thread + "/syscall").strip().split(" ");
  }

  /**
   * Look at one thread.
   *
   * @param soon how soon a timer must be due to count
   * @param standing the polls that go round with no work in hand, as that of an accept loop does
   */
  public static Activity of(int thread, Duration soon, Set<String> standing) {
    String[] call = callOf(thread);
    Wait wait = WAITS.get(call[0]);
    if (wait == null) {
      return ProcessState.of(thread).state().matches("[ZX]?") ? GONE : BUSY;
    }
    if (wait.limit() < 0) {
      return wait.limit() == NEVER ? RESTING : TIMED;
    }
    long limit = Long.parseUnsignedLong(call[1 + wait.limit()].substring(2), 16);
    return (wait.inMillis()
            ? (int) limit >= 0
                && (int) limit <= soon.toMillis()
                && !standing.contains(poll(thread, call))
            : limit != 0)
        ? TIMED
        : RESTING;
  }
}
