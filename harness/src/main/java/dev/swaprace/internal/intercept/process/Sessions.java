package dev.swaprace.internal.intercept.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Syscall;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/**
 * End targets' processes, and no others. Each target leads a session, and each {@code setsid} below
 * it is intercepted, so its whole tree is the members of known sessions, however they detach. A
 * small shell outlives this JVM to do the same after {@code kill -9}.
 */
public final class Sessions implements AutoCloseable {
  private static final String GUARDIAN =
      """
      while read -r line; do live=$line; done
      while [ -n "$live" ]; do
        found=
        for file in /proc/[0-9]*/stat; do
          read -r stat <"$file" || continue
          set -f; set -- ${stat##*) }; set +f
          case " $live " in *" $4 "*) [ "$1" = Z ] || { kill -9 "${stat%% *}" && found=1; } ;; esac
        done
        [ -n "$found" ] || break
      done
      """;

  /** The start time of each leader, which tells it from a later process with its id. */
  private final Map<Integer, String> live = new LinkedHashMap<>();

  private final Orphans orphans = new Orphans();
  private int guardian;
  private int toGuardian = -1;
  private boolean closed;

  /** Learn that a child of this process leads a session, or is about to. */
  public void add(int leader) {
    add(leader, true);
  }

  /** Learn of any process of a target that does. */
  synchronized void add(int leader, boolean child) {
    if (leader <= 1) {
      // The system's own processes are in these sessions. The kernel names a process 0 when it is
      // in another PID namespace.
      throw new IllegalArgumentException("Session " + leader + " cannot be a target's");
    }
    String started = ProcessState.of(leader).started();
    live.put(leader, started);
    orphans.add(leader, started, child);
    if (closed) {
      kill(List.of(leader));
    } else {
      tellGuardian();
    }
  }

  /** Forget sessions that have ended. */
  public synchronized void forget(Collection<Integer> leaders) {
    if (live.keySet().removeAll(leaders) && !closed) {
      tellGuardian();
    }
  }

  /** Kill every member of these sessions, and wait until they are dead. */
  public synchronized void kill(Collection<Integer> leaders) {
    Set<String> ours = new HashSet<>();
    for (int leader : leaders) {
      String started = ProcessState.of(leader).started();
      if (live.containsKey(leader) && (started.isEmpty() || started.equals(live.get(leader)))) {
        ours.add(Integer.toString(leader));
        if (!started.isEmpty()) {
          // It may not lead its session yet.
          Syscall.KILL.call(leader, 9, 0);
        }
      }
    }
    try {
      if (!ours.isEmpty() && killMembers(ours) && killMembers(ours)) {
        Awaitility.await()
            .pollInSameThread()
            .dontCatchUncaughtExceptions()
            .pollDelay(Duration.ZERO)
            .pollInterval(Duration.ofMillis(2))
            .atMost(Duration.ofSeconds(5))
            .until(() -> !killMembers(ours));
      }
    } catch (ConditionTimeoutException stuckInTheKernel) {
      // They have the signal, and die when their system call returns.
    }
  }

  /**
   * Kill a member of a session, and each member of any that was started since, but for its
   * ancestors. This does not wait.
   */
  public synchronized void killSince(int first) {
    String since = ProcessState.of(first).started();
    Set<String> ours = live.keySet().stream().map(String::valueOf).collect(toSet());
    Set<Integer> ancestors = Fs.upFrom(first).skip(1).boxed().collect(toSet());
    for (int process : since.isEmpty() ? List.<Integer>of() : ProcessState.everyProcess()) {
      ProcessState state = ProcessState.of(process);
      if (ours.contains(state.session())
          && !ancestors.contains(process)
          && Long.parseLong(state.started()) >= Long.parseLong(since)) {
        Syscall.KILL.call(process, 9, 0);
      }
    }
  }

  private static boolean killMembers(Set<String> sessions) {
    boolean found = false;
    for (int process : ProcessState.everyProcess()) {
      ProcessState state = ProcessState.of(process);
      if (sessions.contains(state.session()) && !state.isDead()) {
        found |= Syscall.KILL.call(process, 9, 0) == 0;
      }
    }
    return found;
  }

  void reapOrphans() {
    orphans.reap();
  }

  private void tellGuardian() {
    if (toGuardian < 0) {
      int[] pipe = Fs.pipe();
      int nowhere = Fs.open(Fs.CWD, "/dev/null", Fs.WRITE, 0);
      try (Spawn spawn =
          new Spawn(
              new Launch(
                  "/bin/sh",
                  List.of("sh", "-c", GUARDIAN, "swaprace-guardian"),
                  Map.of(),
                  "/",
                  false),
              pipe[0],
              nowhere,
              nowhere)) {
        guardian = spawn.start();
      }
      Fs.close(pipe[0]);
      Fs.close(nowhere);
      toGuardian = pipe[1];
    }
    Fs.write(
        toGuardian,
        (live.keySet().stream().map(String::valueOf).collect(joining(" ")) + "\n").getBytes(UTF_8));
  }

  @Override
  public void close() {
    int ending;
    synchronized (this) {
      if (closed) {
        return;
      }
      kill(List.copyOf(live.keySet()));
      forget(List.copyOf(live.keySet()));
      closed = true;
      Fs.close(toGuardian);
      ending = guardian;
    }
    // Without the lock: a program that is just starting holds the guardian's pipe open until it has
    // been added, and so killed.
    if (ending > 0) {
      Spawn.reap(ending);
      orphans.reap();
    }
  }
}
