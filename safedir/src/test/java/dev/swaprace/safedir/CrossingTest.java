package dev.swaprace.safedir;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** No copy or move across the edge of a view loses a file, or opens it to others. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CrossingTest {
  @TempDir Path temp;
  private Path inside;
  private SafeDir safe;
  private Path root;

  @BeforeEach
  void pin() throws IOException {
    inside = Files.createDirectory(temp.resolve("inside"));
    Files.writeString(inside.resolve("own"), "ours");
    safe = SafeDir.open(inside);
    root = safe.asPath();
  }

  @AfterEach
  void close() {
    safe.close();
  }

  private static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  @Test
  void eachCallKeepsEveryFilePrivateOrChangesNothing() throws IOException {
    assertThat(new EveryTransfer().tryAll(temp).done)
        .contains(
            "IN copy key new []",
            "IN move key new []",
            "IN copy key other [REPLACE_EXISTING]",
            "IN move key other [REPLACE_EXISTING]",
            "IN copy key link [REPLACE_EXISTING]",
            "IN move empty new [REPLACE_EXISTING]",
            "TWO_VIEWS move key key [REPLACE_EXISTING]",
            "TWO_VIEWS copy key other [REPLACE_EXISTING, COPY_ATTRIBUTES]")
        .doesNotContain("IN copy key other []", "IN copy key link []");
  }

  @Test
  void aRefusalNamesACallThatKeepsTheMode() throws IOException {
    Path own = Files.setAttribute(root.resolve("own"), "unix:mode", 0500);
    assertThatThrownBy(() -> Files.copy(own, temp.resolve("out")))
        .hasMessageContainingAll("out of its SafeDir", "Pin the other directory too");
    assertThatThrownBy(() -> Files.move(inside.resolve("own"), own, REPLACE_EXISTING))
        .hasMessageContainingAll("may be the source itself", "Pin the other directory too");
    try (SafeDir other = SafeDir.open(temp)) {
      Files.move(other.asPath().resolve("inside/own"), own, REPLACE_EXISTING);
      Files.copy(own, other.asPath().resolve("copied"));
      Files.move(own, other.asPath().resolve("moved"));
    }
    for (String name : new String[] {"copied", "moved"}) {
      assertThat(temp.resolve(name)).hasContent("ours");
      assertThat(mode(temp.resolve(name))).isEqualTo("r-x------");
    }
  }

  @Test
  void aCopyOutIsRefusedInTheMiddleOfAWalkToo() throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      assertThatThrownBy(
              () ->
                  Files.copy(
                      all.skip(1).findFirst().orElseThrow(), temp.resolve("out"), NOFOLLOW_LINKS))
          .hasMessageContaining("out of its SafeDir");
    }
  }

  @Test
  void aCopyIsPrivateWhileItIsWritten() throws Exception {
    Path slow = temp.resolve("slow");
    assertThat(new ProcessBuilder("mkfifo", "-m600", slow.toString()).start().waitFor()).isZero();
    FutureTask<Path> copy = new FutureTask<>(() -> Files.copy(slow, root.resolve("new")));
    new Thread(copy).start();
    try (OutputStream out = Files.newOutputStream(slow)) {
      // This is more than a pipe holds, so the copy has begun when it returns.
      out.write(new byte[1 << 21]);
      assertThat(mode(inside.resolve("new"))).isEqualTo("rw-------");
    }
    assertThat(Files.size(copy.get())).isEqualTo(1 << 21);
  }

  @Test
  void aSourceThatCannotBeOpenedCostsNoTargetThenOrLater() throws IOException {
    Path own = root.resolve("own");
    Path socket = temp.resolve("socket");
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket));
      assertThatThrownBy(() -> Files.copy(socket, own, REPLACE_EXISTING))
          .isInstanceOf(FileSystemException.class);
    }
    assertThat(inside.resolve("own")).hasContent("ours");
    // The JDK takes a dangling link for a free name, and goes on to create the target.
    Files.delete(own);
    Files.createSymbolicLink(own, Path.of("nothing"));
    Path plain = Files.writeString(temp.resolve("plain"), "text");
    assertThatThrownBy(() -> Files.copy(plain, own)).isInstanceOf(FileAlreadyExistsException.class);
  }

  @Test
  void aRefusedMoveOfADirectoryLeavesItsTarget() throws IOException {
    Path tree = Files.createDirectory(temp.resolve("tree"));
    Files.createFile(tree.resolve("file"));
    assertThatThrownBy(() -> Files.move(tree, root.resolve("own"), REPLACE_EXISTING))
        .hasMessageContaining("Pin the other directory too");
    Path memory = Files.createTempDirectory(Path.of("/dev/shm"), "safedir");
    try (SafeDir other = SafeDir.open(memory.getParent())) {
      Files.createFile(memory.resolve("file"));
      Path source = other.asPath().resolve(memory.getFileName());
      assertThatThrownBy(() -> Files.move(source, root.resolve("own"), REPLACE_EXISTING))
          .isInstanceOf(DirectoryNotEmptyException.class);
    } finally {
      Files.deleteIfExists(memory.resolve("file"));
      Files.delete(memory);
    }
    assertThat(inside.resolve("own")).hasContent("ours");
    assertThat(safe.list()).containsExactly("own");
  }

  @Test
  void streamsAndAZipFileInTheViewWorkAsOnOrdinaryPaths() throws IOException {
    Files.copy(new ByteArrayInputStream(new byte[1]), root.resolve("own"), REPLACE_EXISTING);
    Path plain = Files.writeString(temp.resolve("plain"), "text");
    assertThat(mode(inside.resolve("own"))).isEqualTo(mode(plain));
    try (FileSystem zip =
        FileSystems.newFileSystem(
            root.resolve("a.zip"), Map.of("create", true, "useTempFile", true))) {
      Files.copy(plain, zip.getPath("entry"));
      Files.copy(zip.getPath("entry"), root.resolve("own"), REPLACE_EXISTING);
    }
    assertThat(inside.resolve("own")).hasContent("text");
    assertThat(safe.list()).containsExactly("a.zip", "own");
  }
}
