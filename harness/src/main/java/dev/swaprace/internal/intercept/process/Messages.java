package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Signature;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.SocketPeer;
import dev.swaprace.model.Operation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Read the socket paths that a waiting {@code sendmsg} names, and the descriptors that it passes.
 */
final class Messages {
  private static final int SENDMSG = Arch.CURRENT.pick(46, 211);
  private static final int SENDMMSG = Arch.CURRENT.pick(307, 269);
  static final List<Integer> CALLS = List.of(SENDMSG, SENDMMSG);

  private static final int MAX_MESSAGES = 1024;
  private static final int HEADER_SIZE = 56;
  private static final int HEADER_STRIDE = 64;
  private static final int CONTROL_HEADER_SIZE = 16;
  private static final int SOCKET_LEVEL = 1;
  private static final int RIGHTS = 1;
  private static final int ACCESS_MODE = 03;
  private static final Pattern OPEN_FLAGS = Pattern.compile("flags:\\s*(\\d+)");

  private final Notification call;
  private final List<Integer> sessions;
  private boolean hasBound;

  /** Take the target's sessions, to which more may be added. */
  Messages(Notification call, List<Integer> sessions) {
    this.call = call;
    this.sessions = sessions;
  }

  /** Learn that the target has a socket of its own to which a datagram may go. */
  void bound() {
    hasBound = true;
  }

  /** Report each descriptor that leaves the target, and list a request for each destination. */
  List<Request> read(CallHandler handler) {
    Set<String> paths = new LinkedHashSet<>();
    Set<Integer> passed = new LinkedHashSet<>();
    int count = call.call() == SENDMSG ? 1 : Math.min(MAX_MESSAGES, (int) call.number(2));
    for (int index = 0; index < count; index++) {
      ByteBuffer header = call.at(call.number(1) + (long) HEADER_STRIDE * index, HEADER_SIZE);
      if (header.limit() < HEADER_SIZE) {
        break;
      }
      String path =
          Signature.socketPath(
              call.at(header.getLong(0), Signature.addressLength(header.getInt(8))));
      if (path != null && !path.isEmpty()) {
        paths.add(path);
      }
      passed.addAll(
          descriptors(call.at(header.getLong(32), Math.max(0, (int) header.getLong(40)))));
    }
    if (!passed.isEmpty() && goesToStranger()) {
      passed.forEach(descriptor -> giveAway(descriptor, handler));
    }
    return paths.stream()
        .map(
            path ->
                new Request(
                    Operation.CONNECT, Set.of(), List.of(new PathArgument(PathArgument.CWD, path))))
        .toList();
  }

  private static List<Integer> descriptors(ByteBuffer control) {
    List<Integer> descriptors = new ArrayList<>();
    int at = 0;
    while (at + CONTROL_HEADER_SIZE <= control.limit()) {
      long length = control.getLong(at);
      if (length < CONTROL_HEADER_SIZE || length > control.limit() - at) {
        break;
      }
      if (control.getInt(at + 8) == SOCKET_LEVEL && control.getInt(at + 12) == RIGHTS) {
        for (int next = CONTROL_HEADER_SIZE;
            next + Integer.BYTES <= length;
            next += Integer.BYTES) {
          descriptors.add(control.getInt(at + next));
        }
      }
      at += ((int) length + Long.BYTES - 1) & -Long.BYTES;
    }
    return descriptors;
  }

  /** What the target's own processes do with a descriptor is seen, so any doubt counts for them. */
  private boolean goesToStranger() {
    int peer = SocketPeer.of(Fs.processOf(call.thread()), (int) call.number(0));
    if (peer <= SocketPeer.NOBODY) {
      return peer == SocketPeer.NOBODY && !hasBound;
    }
    String session = ProcessState.of(peer).session();
    return !session.isEmpty() && !sessions.contains(Integer.valueOf(session));
  }

  private void giveAway(int descriptor, CallHandler handler) {
    String process = "/proc/" + call.thread();
    Matcher info = OPEN_FLAGS.matcher(Fs.text(process + "/fdinfo/" + descriptor));
    int flags = info.find() ? Integer.parseInt(info.group(1), 8) : Fs.PATH;
    // A descriptor that only pins an entry opens nothing.
    if ((flags & Fs.PATH) == 0) {
      handler.givesAway(process + "/fd/" + descriptor, (flags & ACCESS_MODE) != 0);
    }
  }
}
