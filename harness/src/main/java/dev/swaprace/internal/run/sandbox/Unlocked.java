package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.text.Paths;
import java.util.ArrayList;
import java.util.List;

/**
 * Open directories that are locked against their owner, until it is closed. To anyone but root, all
 * that lies in such a directory would seem to be missing.
 */
public final class Unlocked implements AutoCloseable {
  private static final int LIST_AND_ENTER = 0500;
  private static final boolean ROOT = Syscall.GETEUID.call(0) == 0;

  /** A move may rename a directory while it is open, so it is held by descriptor. */
  private record Held(int descriptor, int mode) {}

  private final List<Held> held = new ArrayList<>();

  /** Open each directory from a top down to a path. Nothing is done to a path elsewhere. */
  public void openDown(String top, String path) {
    if (!ROOT && Paths.within(path, top)) {
      if (!path.equals(top)) {
        openDown(top, Paths.parent(path));
      }
      open(path, Fs.lstat(path));
    }
  }

  /** Open one entry, if its state is that of a locked directory. */
  public void open(String path, Stat stat) {
    if (ROOT || !stat.isDirectory() || (stat.mode() & LIST_AND_ENTER) == LIST_AND_ENTER) {
      return;
    }
    int descriptor = Pinned.open(path, Fs.PATH | Fs.DIRECTORY, 0);
    if (descriptor >= 0) {
      int mode = Fs.fstat(descriptor).mode();
      held.add(new Held(descriptor, mode));
      Fs.chmod(descriptor, mode | LIST_AND_ENTER);
    }
  }

  @Override
  public void close() {
    for (Held directory : held) {
      Fs.chmod(directory.descriptor(), directory.mode());
      Fs.close(directory.descriptor());
    }
    held.clear();
  }
}
