package dev.swaprace.safedir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SafeDirTest {
  private static final byte[] TEXT = "text".getBytes(UTF_8);

  @TempDir Path temp;
  private Path inside;
  private Path outside;
  private SafeDir root;

  @BeforeEach
  void pin() throws IOException {
    inside = Files.createDirectory(temp.resolve("inside"));
    outside = Files.createDirectory(temp.resolve("outside"));
    Files.writeString(outside.resolve("file"), "theirs");
    root = SafeDir.open(inside);
  }

  @AfterEach
  void nothingOutsideChanged() {
    root.close();
    assertThat(outside.toFile().list()).containsExactly("file");
    assertThat(outside.resolve("file")).hasContent("theirs");
  }

  @Test
  void everyOperationDoesItsJob() throws IOException {
    byte[] large = new byte[200_000];
    new Random(1).nextBytes(large);
    root.mkdir("é");
    root.create("a", TEXT);
    root.write("a", large);
    try (SafeDir child = root.child("é")) {
      root.rename("a", child, "b");
      assertThat(child.read("b")).isEqualTo(large);
      assertThat(root.list()).containsExactly("é");
      assertThatThrownBy(() -> root.remove("é")).isInstanceOf(DirectoryNotEmptyException.class);
      child.remove("b");
    }
    root.remove("é");
    assertThat(inside).isEmptyDirectory();
  }

  @Test
  void noLinkIsFollowed() throws IOException {
    Files.createSymbolicLink(inside.resolve("dir"), outside);
    Files.createSymbolicLink(inside.resolve("file"), outside.resolve("file"));
    Files.createSymbolicLink(inside.resolve("dangling"), outside.resolve("new"));
    assertThatThrownBy(() -> root.child("dir")).isInstanceOf(NotDirectoryException.class);
    assertThatThrownBy(() -> SafeDir.open(inside.resolve("dir")))
        .isInstanceOf(NotDirectoryException.class);
    assertThatThrownBy(() -> root.read("file")).hasMessage(inside + "/file: Is a symbolic link");
    assertThatThrownBy(() -> root.create("dangling", TEXT))
        .isInstanceOf(FileAlreadyExistsException.class);
    root.write("file", TEXT);
    assertThat(Files.getPosixFilePermissions(inside.resolve("file"), NOFOLLOW_LINKS))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void aTreeWithLinksFifosAndRawNamesIsRemoved() throws Exception {
    Files.createSymbolicLink(
        Files.createDirectories(inside.resolve("tree/a/b")).resolve("link"), outside);
    assertThat(
            new ProcessBuilder("sh", "-c", "mkfifo tree/fifo && touch \"tree/$(printf '\\377')\"")
                .directory(inside.toFile())
                .start()
                .waitFor())
        .isZero();
    try (SafeDir tree = root.child("tree")) {
      assertThatThrownBy(() -> tree.read("fifo")).hasMessageContaining("Not a regular file");
    }
    root.removeTree("tree");
    assertThat(inside).isEmptyDirectory();
  }

  @Test
  void aFailedWriteLeavesNoTempFile() throws IOException {
    root.mkdir("taken");
    assertThatThrownBy(() -> root.write("taken", TEXT)).isInstanceOf(FileSystemException.class);
    assertThat(root.list()).containsExactly("taken");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "../outside", "a/b", "a\0b"})
  void onlyBareNamesAreTaken(String name) {
    assertThatThrownBy(() -> root.removeTree(name)).isInstanceOf(InvalidPathException.class);
  }

  @Test
  void aClosedDirectoryRefusesWork() {
    root.close();
    assertThatThrownBy(() -> root.mkdir("a")).hasMessageContaining("closed");
  }
}
