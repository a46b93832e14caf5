package dev.swaprace.internal.run.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.system.linux.Fs;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** See a thread block on the attacker's FIFO, and release it, without waiting out the time-out. */
public final class FifoWatch {
  private record Opener(int thread, int fifo, String path) {}

  private final ScheduledExecutorService timer;
  private final Map<Integer, Opener> openers = new HashMap<>();
  private final Set<String> blockedOn = new LinkedHashSet<>();
  private @Nullable ScheduledFuture<?> polling;
  private boolean ended;

  public FifoWatch(ScheduledExecutorService timer) {
    this.timer = timer;
  }

  /**
   * Learn that a thread is about to open a FIFO. It is held by descriptor, since a later move may
   * take its name.
   */
  public synchronized void opening(int thread, String path) {
    if (ended) {
      return;
    }
    Opener earlier =
        openers.put(
            thread, new Opener(thread, Fs.open(Fs.CWD, path, Fs.PATH | Fs.NOFOLLOW, 0), path));
    if (earlier != null) {
      Fs.close(earlier.fifo());
    }
    if (polling == null) {
      polling = timer.scheduleWithFixedDelay(this::poll, 200, 500, TimeUnit.MICROSECONDS);
    }
  }

  private synchronized void poll() {
    for (Opener opener : openers.values()) {
      String wait = Fs.text("/proc/" + opener.thread() + "/wchan");
      boolean inOpen = wait.contains("wait_for_partner") || wait.contains("fifo_open");
      if (inOpen || (wait.contains("pipe_") && transfersWith(opener))) {
        blockedOn.add(opener.path());
        int partner =
            Fs.open(Fs.CWD, "/proc/self/fd/" + opener.fifo(), Fs.READ_WRITE | Fs.NONBLOCK, 0);
        if (wait.contains("pipe_write")) {
          byte[] unused = Fs.read(partner);
        } else if (!inOpen) {
          Fs.write(partner, "\n".repeat(4096).getBytes(UTF_8));
        }
        Fs.close(partner);
      }
    }
  }

  private static boolean transfersWith(Opener opener) {
    String[] call = Fs.text("/proc/" + opener.thread() + "/syscall").split(" ");
    return call.length > 2
        && call[1].matches("0x\\p{XDigit}{1,7}")
        && Fs.stat("/proc/" + opener.thread() + "/fd/" + Integer.decode(call[1])).inode()
            == Fs.fstat(opener.fifo()).inode();
  }

  /** Stop watching, and say on which FIFOs the target blocked. */
  public synchronized List<String> end() {
    ended = true;
    if (polling != null) {
      polling.cancel(false);
    }
    openers.values().forEach(opener -> Fs.close(opener.fifo()));
    openers.clear();
    return List.copyOf(blockedOn);
  }
}
