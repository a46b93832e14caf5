package dev.swaprace.internal.intercept.process;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Signature;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.StatBuffer;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Show a program what the attacker made as another user's, which needs no privilege: Swaprace makes
 * the {@code stat} itself, and writes the result into the program.
 */
final class OtherOwner {
  private static final int FSTAT = Arch.CURRENT.pick(5, 80);
  private static final int FCHOWN = Arch.CURRENT.pick(93, 55);
  private static final int FCHOWNAT = Arch.CURRENT.pick(260, 54);

  /** The calls that take no path, and read or need a file's owner: fstat, fchmod and fchown. */
  static final List<Integer> BY_DESCRIPTOR = List.of(FSTAT, Arch.CURRENT.pick(91, 52), FCHOWN);

  private final CallHandler handler;
  private final Notification call;

  OtherOwner(CallHandler handler, Notification call) {
    this.handler = handler;
    this.call = call;
  }

  /**
   * Decide the waiting call, which is on the descriptor in its first argument. Return an answer for
   * {@link Notification#answer}.
   */
  int onDescriptor() {
    int descriptor = (int) call.number(0);
    String path =
        "/proc/" + call.thread() + (descriptor == PathArgument.CWD ? "/cwd" : "/fd/" + descriptor);
    if (StatBuffer.filledBy(call.call()) != null) {
      return fill(path, true);
    }
    int user =
        call.call() == FCHOWN
            ? (int) call.number(1)
            : call.call() == FCHOWNAT ? (int) call.number(2) : -1;
    return handler.changesRights(path, Signature.isNewOwner(user));
  }

  /** Decide the waiting call, whose path has been resolved. */
  int onPath(Call resolved) {
    return StatBuffer.filledBy(call.call()) == null || resolved.failed()
        ? 0
        : fill(resolved.subject().reached(), false);
  }

  private int fill(String path, boolean follow) {
    StatBuffer kind = requireNonNull(StatBuffer.filledBy(call.call()));
    ByteBuffer filled = Fs.describe(path, follow, kind);
    if (filled == null || !handler.isOtherUsers(kind.device(filled), kind.inode(filled))) {
      return 0;
    }
    call.write(StatBuffer.argumentOf(call.call()), kind.giveToOtherUser(filled));
    return Notification.DONE;
  }
}
