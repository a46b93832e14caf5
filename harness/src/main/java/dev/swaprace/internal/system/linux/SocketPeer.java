package dev.swaprace.internal.system.linux;

/** Find who is at the other end of another process's socket. */
public final class SocketPeer {
  /** What the kernel names for a datagram socket that is no half of a pair. */
  public static final int NOBODY = 0;

  private static final int SOCKET_LEVEL = 1;
  private static final int PEER_CREDENTIALS = 17;
  private static final int CREDENTIALS_SIZE = 12;

  private SocketPeer() {}

  /** Give the process that made the other end or listened there, or the negated errno. */
  public static int of(int process, int descriptor) {
    int handle = (int) Syscall.PIDFD_OPEN.call(process, 0, 0);
    int socket = handle < 0 ? handle : (int) Syscall.PIDFD_GETFD.call(handle, descriptor, 0);
    Fs.close(handle);
    if (socket < 0) {
      return socket;
    }
    Memory memory = Fs.SCRATCH.get();
    memory.bytes.putInt(0, CREDENTIALS_SIZE);
    long result =
        Syscall.GETSOCKOPT.call(
            socket, SOCKET_LEVEL, PEER_CREDENTIALS, memory.address + Fs.DATA, memory.address);
    Fs.close(socket);
    return result < 0 ? (int) result : memory.bytes.getInt(Fs.DATA);
  }
}
