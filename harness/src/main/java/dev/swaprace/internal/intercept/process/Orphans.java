package dev.swaprace.internal.intercept.process;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Reap the dead orphans that this process adopted from targets, as init would have. Its other
 * children belong to whoever started them, and are left alone.
 */
final class Orphans {
  private static final String SELF = Long.toString(ProcessHandle.current().pid());
  private static final int EXITED_NO_HANG = 4 | 1;
  private static final int LEAVE_WAITABLE = 0x1000000;
  private static final int REMEMBERED = 1024;

  /**
   * Hold a session's leader.
   *
   * @param child whether Swaprace started it, and so reaps it itself
   */
  private record Leader(String started, boolean child) {}

  /** A process may turn into a zombie just after its run has ended, so sessions stay a while. */
  private final Map<String, Leader> sessions = new LinkedHashMap<>();

  synchronized void add(int leader, String started, boolean child) {
    sessions.remove(Integer.toString(leader));
    sessions.put(Integer.toString(leader), new Leader(started, child));
    if (sessions.size() > REMEMBERED) {
      sessions.remove(sessions.keySet().iterator().next());
    }
  }

  /** Reap those that are dead. Where there is none, this costs one system call. */
  synchronized void reap() {
    int dead;
    do {
      dead = Spawn.waitFor(0, EXITED_NO_HANG | LEAVE_WAITABLE);
    } while (dead > 0 && reapIfOurs(dead));
    // The kernel shows only the first dead child, and this one is somebody else's.
    if (dead > 0) {
      ProcessState.everyProcess().forEach(this::reapIfOurs);
    }
  }

  private boolean reapIfOurs(int process) {
    ProcessState state = ProcessState.of(process);
    Leader leader = sessions.get(state.session());
    boolean leads = state.session().equals(Integer.toString(process));
    // A thread that is paused for its registers is reported too.
    return leader != null
        && state.isDead()
        && state.parent().equals(SELF)
        && (!leads || (!leader.child() && leader.started().equals(state.started())))
        && Spawn.waitFor(process, EXITED_NO_HANG) > 0;
  }
}
