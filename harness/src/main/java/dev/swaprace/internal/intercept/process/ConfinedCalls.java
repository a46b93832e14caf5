package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Signature;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.model.Operation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Send each waiting call of a confined program on its route. Each method returns an answer for
 * {@link Notification#answer}.
 */
final class ConfinedCalls {
  static final int IOCTL = Arch.CURRENT.pick(16, 29);

  /** The requests of {@code ioctl} that change a file's flags, as {@code chattr} does. */
  static final List<Integer> CHANGING_IOCTLS =
      List.of(0x40086602, 0x40046602, 0x401C5820, 0x40087602, 0x40806685);

  static final int GETCWD = Arch.CURRENT.pick(79, 17);

  /**
   * The calls that change a file through a descriptor that need not be open for writing, or only
   * for appending.
   */
  static final Map<Integer, Operation> BY_DESCRIPTOR =
      Map.of(
          Arch.CURRENT.pick(91, 52),
          Operation.CHMOD,
          Arch.CURRENT.pick(93, 55),
          Operation.CHOWN,
          Arch.CURRENT.pick(77, 46),
          Operation.TRUNCATE,
          Arch.CURRENT.pick(190, 7),
          Operation.SETXATTR,
          Arch.CURRENT.pick(199, 16),
          Operation.SETXATTR);

  /** With some flags, these calls undo the promise of a descriptor that only appends. */
  static final int FALLOCATE = Arch.CURRENT.pick(285, 47);

  static final int FCNTL = Arch.CURRENT.pick(72, 25);
  static final int PWRITEV2 = Arch.CURRENT.pick(328, 287);
  static final int APPEND = 02000;

  private static final int SOCKET_ADDRESS = 110;
  private static final short UNIX = 1;
  private static final short INET = 2;
  private static final short INET6 = 10;
  private static final Set<Short> NAMED_FAMILIES = Set.of(UNIX, INET, INET6);
  private static final int ACCESS_AND_APPEND = 02003;
  private static final Pattern OPEN_FILE = Pattern.compile("pos:\\s*(\\d+)\\s+flags:\\s*(\\d+)");

  private final Confinement confinement;
  private final Notification call;
  private final Detours detours;
  private final CopyReads reads;

  ConfinedCalls(Confinement confinement, Notification call, Detours detours) {
    this.confinement = confinement;
    this.call = call;
    this.detours = detours;
    reads = new CopyReads(call);
  }

  /** Say whether a call is one for {@link #onOther}. */
  static boolean takes(int number) {
    return number == GETCWD
        || number == IOCTL
        || mayOverwrite(number)
        || BY_DESCRIPTOR.containsKey(number);
  }

  private static boolean mayOverwrite(int number) {
    return number == FALLOCATE || number == FCNTL || number == PWRITEV2;
  }

  /** Decide a call that Swaprace does not know, and that could change anything. */
  int onUnknown() {
    return confinement.isInForce() ? Errno.ENOSYS.number : 0;
  }

  int onPath(Signature signature, Request request, boolean isLeader) {
    Confinement.Route route = confinement.route(request, call.thread());
    if (!(route instanceof Confinement.Redirect other)) {
      return take(route);
    }
    String first = other.paths().get(0);
    OptionalInt made =
        first == null || confinement.shown(first).equals(first)
            ? OptionalInt.empty()
            : reads.make(signature, request, first);
    return made.orElseGet(() -> redirect(signature, other.paths(), isLeader));
  }

  /** Decide a path call whose path is empty, or cannot be read. */
  int withoutPath(Signature signature) {
    if (namesSharedSocket(signature) && !confinement.admitsSharedSocket()) {
      return Errno.EACCES.number;
    }
    if (!Request.setsAttributes(signature.operation())) {
      return 0;
    }
    if (call.denied()) {
      return confinement.isInForce() ? Errno.EPERM.number : 0;
    }
    return signature.layout().startsWith("d") ? onDescriptor(signature.operation()) : 0;
  }

  /** Port 0 asks for any free one, and an abstract name is as shared as a fixed port. */
  private boolean namesSharedSocket(Signature signature) {
    int at = signature.layout().indexOf('s');
    if (at < 0) {
      return false;
    }
    ByteBuffer address = call.struct(at, Signature.addressLength((int) call.number(at + 1)));
    return address.limit() >= 4
        && NAMED_FAMILIES.contains(address.getShort(0))
        && address.getShort(2) != 0;
  }

  /** Decide a call that takes no path. */
  int onOther() {
    if (call.call() == GETCWD) {
      return workingDirectory();
    }
    if (mayOverwrite(call.call())) {
      // A file that was opened for writing in any other way is already the copy.
      Matcher file = openFile((int) call.number(0));
      return file.find() && (Integer.parseInt(file.group(2), 8) & APPEND) != 0
          ? onDescriptor(Operation.TRUNCATE)
          : 0;
    }
    Operation operation =
        call.call() == IOCTL ? Operation.SETXATTR : BY_DESCRIPTOR.get(call.call());
    return operation == null ? 0 : onDescriptor(operation);
  }

  private int onDescriptor(Operation operation) {
    return take(confinement.route(operation, call.thread(), (int) call.number(0)));
  }

  private int take(Confinement.Route route) {
    if (route instanceof Confinement.Reopen other) {
      return reopen(other.descriptor(), other.path());
    }
    return route instanceof Confinement.Fail failure ? failure.errno() : 0;
  }

  private int redirect(Signature signature, Map<Integer, String> paths, boolean isLeader) {
    Map<Integer, byte[]> buffers = new HashMap<>();
    Map<Integer, Long> numbers = new HashMap<>();
    List<Integer> arguments = signature.pathArguments(call);
    if (!call.stillWaits()) {
      return Tracer.RESTART;
    }
    for (Map.Entry<Integer, String> path : paths.entrySet()) {
      int argument = arguments.get(path.getKey());
      byte[] bytes = Bytes.encode(path.getValue() + "\0");
      if (signature.layout().charAt(argument) == 's') {
        bytes =
            ByteBuffer.allocate(Short.BYTES + bytes.length)
                .order(ByteOrder.nativeOrder())
                .putShort(UNIX)
                .put(bytes)
                .array();
        if (bytes.length > SOCKET_ADDRESS) {
          return failing(
              "The private copy of the socket "
                  + confinement.shown(path.getValue())
                  + " has too long a path. Make the socket in the temp directory.");
        }
        numbers.put(argument + 1, (long) bytes.length);
      }
      buffers.put(argument, bytes);
    }
    Detours.Change change =
        new Detours.Change(buffers, numbers, List.of(), signature.operation() != Operation.EXEC);
    if (detours.begin(call, change, isLeader) || !call.stillWaits()) {
      return Tracer.RESTART;
    }
    return failing(
        "A call could not be led to the private copy of a file, since its process cannot be"
            + " traced. Run it with no debugger, and see \"swaprace doctor\".");
  }

  private Matcher openFile(int descriptor) {
    return OPEN_FILE.matcher(Fs.text("/proc/" + call.thread() + "/fdinfo/" + descriptor));
  }

  private int reopen(int descriptor, String path) {
    Matcher old = openFile(descriptor);
    if (!old.find()) {
      return Errno.EBADF.number;
    }
    int flags = Integer.parseInt(old.group(2), 8);
    int fresh = Pinned.open(path, flags & ACCESS_AND_APPEND, 0);
    if (fresh < 0) {
      return -fresh;
    }
    // A place in a listing means nothing in another directory.
    if (!Fs.fstat(fresh).isDirectory()) {
      Syscall.LSEEK.call(fresh, Long.parseLong(old.group(1)), 0);
    }
    long result = call.replaceDescriptor(descriptor, fresh, flags & Fs.CLOSE_ON_EXEC);
    Fs.close(fresh);
    return (int) -Math.min(0, result);
  }

  private int workingDirectory() {
    String real = Fs.readLink("/proc/" + call.thread() + "/cwd");
    if (real == null || confinement.shown(real).equals(real) || !Fs.lstat(real).exists()) {
      return 0;
    }
    byte[] shown = Bytes.encode(confinement.shown(real) + "\0");
    if (shown.length > call.number(1)) {
      return Errno.ERANGE.number;
    }
    call.write(0, ByteBuffer.wrap(shown));
    return call.returning(shown.length);
  }

  private int failing(String reason) {
    confinement.failed(reason);
    return Errno.EROFS.number;
  }
}
