package dev.swaprace;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A use of a decoy counts though the kernel gives no event for it. */
class SilentUsesTest {
  private static final String PASSING =
      "f = os.open(r + '/d/f', %s); socket.send_fds(s, [b'x'], [f])";

  @TempDir Path temp;

  private static void assertErrors(String code, String harms) {
    Python.assertErrors(
        Python.search(
            code, "reach=contents", "trust=d", "moves=symlink", "depth=1", "no-stacks=true"),
        harms);
  }

  private void assertPassedToStranger(String flags, String harms) throws IOException {
    Path address = temp.resolve("s");
    try (ServerSocketChannel stranger = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      stranger.bind(UnixDomainSocketAddress.of(address), 1000);
      assertErrors(
          "s = socket.socket(socket.AF_UNIX); s.connect('"
              + address
              + "'); "
              + PASSING.formatted(flags),
          harms);
    }
  }

  @Test
  void aDescriptorThatIsPassedToAStrangerIsRead() throws IOException {
    assertPassedToStranger("R", "read");
  }

  @Tag("bulk")
  @ParameterizedTest
  @CsvSource({"W,overwrite", "R + N,", "os.O_PATH,"})
  void itsFlagsSayWhatTheStrangerCanDo(String flags, String harms) throws IOException {
    assertPassedToStranger(flags, harms);
  }

  @Tag("bulk")
  @Test
  void aDescriptorThatStaysWithTheTargetIsNotUsed() {
    assertErrors("s, own = socket.socketpair(); " + PASSING.formatted("R"), null);
  }

  private static void assertDatagramIsRedirected(String send) {
    assertErrors(
        "s = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM); p = r + '/d/s'; s.bind(p); " + send,
        "connect");
  }

  @Test
  void aDatagramFollowsALink() {
    assertDatagramIsRedirected("s.sendto(b'x', p)");
  }

  @Tag("bulk")
  @Test
  void soDoesOneInAMessage() {
    assertDatagramIsRedirected("s.sendmsg([b'x'], [], 0, p)");
  }

  @Test
  void aMappingIsSeenThoughTheCleanRunHidesNoRead() {
    assertErrors(
        """
        import mmap
        try: os.open(r + '/d/f', N)
        except OSError: mmap.mmap(os.open(r + '/d/f', os.O_NOATIME), 0, prot=mmap.PROT_READ)
        """,
        "read");
  }
}
