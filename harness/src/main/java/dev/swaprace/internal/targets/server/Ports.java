package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Find free loopback ports, and see who listens on one without connecting to it. */
final class Ports {
  private static final String LISTENING = "0A";

  private Ports() {}

  static int free() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new SystemException(
          "find a free port", Text.summary(e), "Bring the loopback interface up.");
    }
  }

  /** List the sockets that listen on a port, as {@code /proc/PID/fd} names them. */
  static List<String> listeners(int port) {
    String end = String.format(Locale.ROOT, ":%04X", port);
    return Stream.of("tcp", "tcp6")
        .flatMap(table -> Fs.text("/proc/self/net/" + table).lines())
        .filter(line -> line.contains(end))
        .map(line -> line.strip().split("\\s+"))
        .filter(
            fields -> fields.length > 9 && fields[1].endsWith(end) && fields[3].equals(LISTENING))
        .map(fields -> "socket:[" + fields[9] + "]")
        .toList();
  }
}
