package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.model.Kind;

/**
 * Make a mapping of a file show as a read. A mapping gives no inotify event, and under O_NOATIME
 * leaves no access time either.
 */
final class Mappings {
  static final int MMAP = Arch.CURRENT.pick(9, 222);

  private static final int ANONYMOUS = 0x20;

  private Mappings() {}

  /** Read from the file that the waiting call is about to map. */
  static void show(Notification call, CallHandler handler) {
    String descriptor = "/proc/" + call.thread() + "/fd/" + (int) call.number(4);
    String path = (call.number(3) & ANONYMOUS) == 0 ? Fs.readLink(descriptor) : null;
    if (path != null && handler.concerns(path) && Fs.stat(descriptor).kind() == Kind.FILE) {
      int again = Fs.open(Fs.CWD, descriptor, Fs.NONBLOCK, 0);
      byte[] unused = Fs.read(again);
      Fs.close(again);
    }
  }
}
