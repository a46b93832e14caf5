package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.List;

/**
 * See when a target closes the decoys that it has opened to read, since no intercepted call shows
 * that. One that it can write to stays open, because a child or a mapping may still hold it.
 */
final class OpenDecoys {
  /** Each goes through all descriptors of a process. A target that backs off opens few decoys. */
  private static final int MAX_SCANS = 12;

  /** Hold one, with the descriptor under which it was last seen. */
  private static final class Open {
    final Call call;
    final int thread;
    final Stat file;
    String descriptor = "";

    Open(Call call, int thread, Stat file) {
      this.call = call;
      this.thread = thread;
      this.file = file;
    }

    boolean isAt(String path) {
      Stat found = Fs.stat(path);
      return found.inode() == file.inode() && found.device() == file.device();
    }
  }

  private final List<Open> open = new ArrayList<>();
  private int scans;

  /** Take a call before it is made, and its index in the trace. */
  void before(Call call, int index, int thread) {
    if (scans >= MAX_SCANS) {
      return;
    }
    for (Open each : List.copyOf(open)) {
      if (isClosed(each, thread)) {
        each.call.closedBefore(index);
        open.remove(each);
      }
    }
    if (call.operation() == Operation.OPEN
        && !call.request().destructive()
        && call.escaped()
        && !call.failed()) {
      Stat file = Fs.lstat(call.subject().reached());
      if (file.exists()) {
        open.add(new Open(call, thread, file));
      }
    }
  }

  private boolean isClosed(Open decoy, int caller) {
    boolean wasSeen = !decoy.descriptor.isEmpty();
    if ((wasSeen && decoy.isAt(decoy.descriptor)) || scans++ >= MAX_SCANS) {
      return false;
    }
    String directory = "/proc/" + decoy.thread + "/fd/";
    List<String> all = Fs.names(directory);
    decoy.descriptor =
        all.stream().map(directory::concat).filter(decoy::isAt).findFirst().orElse("");
    // On another thread, the open itself may still be under way.
    return decoy.descriptor.isEmpty() && !all.isEmpty() && (wasSeen || caller == decoy.thread);
  }
}
