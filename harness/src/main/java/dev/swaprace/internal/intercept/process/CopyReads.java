package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Signature;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.StatBuffer;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Make a waiting call that only looks at the private copy in its program's place, which spares it a
 * {@link Detours detour}. A call that can change something is never made here.
 */
final class CopyReads {
  private static final Set<Flag> OF_A_READ = Set.of(Flag.DIRECTORY, Flag.NOFOLLOW, Flag.NONBLOCK);
  private static final int SET_FLAGS = 4;
  private static final List<String> OWN_RIGHTS = rightsOf("self");

  private final Notification call;

  CopyReads(Notification call) {
    this.call = call;
  }

  private static List<String> rightsOf(String thread) {
    return Fs.text("/proc/" + thread + "/status")
        .lines()
        .filter(line -> Stream.of("Uid:", "Gid:", "Groups:", "CapEff:").anyMatch(line::startsWith))
        .toList();
  }

  /**
   * Give the answer for {@link Notification#answer}; or nothing, if the program must make the call.
   *
   * @param path what the call acts on, in which no directory is a link
   */
  OptionalInt make(Signature signature, Request request, String path) {
    StatBuffer buffer = StatBuffer.filledBy(call.call());
    int flags = signature.layout().indexOf('o');
    boolean reads =
        request.operation() == Operation.OPEN
            && flags >= 0
            && OF_A_READ.containsAll(request.flags());
    if ((buffer == null && !reads)
        || request.paths().get(0).endsInDirectory()
        || !rightsOf(Integer.toString(call.thread())).equals(OWN_RIGHTS)) {
      return OptionalInt.empty();
    }
    return buffer == null ? open(path, (int) call.number(flags)) : stat(path, buffer);
  }

  private OptionalInt stat(String path, StatBuffer buffer) {
    ByteBuffer filled = Fs.describe(path, false, buffer);
    if (filled == null) {
      return Errno.ENOENT.is(Fs.access(path, 0))
          ? OptionalInt.of(Errno.ENOENT.number)
          : OptionalInt.empty();
    }
    return call.write(StatBuffer.argumentOf(call.call()), filled)
        ? OptionalInt.of(Notification.DONE)
        : OptionalInt.empty();
  }

  /** To open a FIFO or a device is more than a look, and may wait. */
  private OptionalInt open(String path, int flags) {
    Kind kind = Fs.lstat(path).kind();
    int ours =
        kind == Kind.FILE || kind == Kind.DIRECTORY
            ? Pinned.open(path, flags | Fs.NONBLOCK, 0)
            : -1;
    if (ours < 0) {
      return OptionalInt.empty();
    }
    Syscall.FCNTL.call(ours, SET_FLAGS, flags);
    boolean given = call.returnDescriptor(ours, flags & Fs.CLOSE_ON_EXEC);
    Fs.close(ours);
    return given ? OptionalInt.of(Notification.ANSWERED) : OptionalInt.empty();
  }
}
