package dev.swaprace.safedir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(booleans = {true, false})
class SafeDirTest {
  private static final byte[] TEXT = "text".getBytes(UTF_8);

  @TempDir Path temp;
  private Path inside;
  private Path outside;
  private SafeDir root;
  private final boolean pinned;

  /** Where nobody races it, the fallback does the same. */
  SafeDirTest(boolean pinned) {
    this.pinned = pinned;
  }

  private SafeDir open(Path path, SafeDir.Option... options) throws IOException {
    return pinned ? SafeDir.open(path, options) : SafeDir.openUnprotected(path, options);
  }

  @BeforeEach
  void pin() throws IOException {
    inside = Files.createDirectory(temp.resolve("inside"));
    outside = Files.createDirectory(temp.resolve("outside"));
    Files.writeString(outside.resolve("file"), "theirs");
    root = open(inside);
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
    // By path, a name must be one that the locale can write.
    String name = pinned ? "é" : "e";
    root.mkdir(name);
    root.create("a", TEXT);
    root.write("a", large);
    try (SafeDir child = root.child(name)) {
      root.rename("a", child, "b");
      assertThat(child.read("b")).isEqualTo(large);
      assertThat(root.list()).containsExactly(name);
      assertThatThrownBy(() -> root.remove(name)).isInstanceOf(DirectoryNotEmptyException.class);
      child.remove("b");
    }
    root.remove(name);
    assertThat(inside).isEmptyDirectory();
  }

  @Test
  void noLinkIsFollowed() throws IOException {
    Files.createSymbolicLink(inside.resolve("dir"), outside);
    Files.createSymbolicLink(inside.resolve("file"), outside.resolve("file"));
    Files.createSymbolicLink(inside.resolve("dangling"), outside.resolve("new"));
    assertThatThrownBy(() -> root.child("dir")).isInstanceOf(NotDirectoryException.class);
    assertThatThrownBy(() -> open(inside.resolve("dir"))).isInstanceOf(NotDirectoryException.class);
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
  void aReplacedFileKeepsItsModeAndIsNeverHalfWritten() throws IOException {
    Path file =
        Files.writeString(Files.createDirectories(inside.resolve("a/b")).resolve("run"), "old");
    Files.setAttribute(file, "unix:mode", 04755);
    assertThatThrownBy(
            () ->
                root.replace(
                    Path.of("a/b/run"),
                    out -> {
                      out.write(new byte[20_000]);
                      throw new IllegalStateException();
                    }))
        .isInstanceOf(IllegalStateException.class);
    root.replace(
        root.asPath().resolve("a/b/run"),
        out -> {
          out.write(TEXT);
          out.close();
          assertThat(file).hasContent("old");
        });
    assertThat(file).hasContent("text");
    assertThat(Files.getAttribute(file, "unix:mode")).isEqualTo(0100755);
    assertThat(file.getParent().toFile().list()).containsExactly("run");
    Files.createLink(inside.resolve("hard"), outside.resolve("file"));
    root.replace("hard", out -> out.write(TEXT));
    root.removeTree(Path.of("a/b"));
    assertThat(inside.resolve("a")).isEmptyDirectory();
  }

  @Test
  void aNestedPathStaysInside() throws IOException {
    Files.createSymbolicLink(inside.resolve("dir"), outside);
    for (Path path : List.of(Path.of("dir/file"), Path.of("../outside/file"), outside, inside)) {
      assertThatThrownBy(() -> root.removeTree(path)).isInstanceOf(FileSystemException.class);
      assertThatThrownBy(() -> root.replace(path, out -> {}))
          .isInstanceOf(FileSystemException.class);
    }
    assertThatThrownBy(() -> root.removeTree(Path.of("dir/..")))
        .isInstanceOf(InvalidPathException.class);
  }

  @Test
  void aSlowWriterHoldsUpNoOtherThreadNorAClose() throws IOException {
    root.replace(
        "slow",
        out -> {
          assertThat(
                  CompletableFuture.supplyAsync(
                      () ->
                          catchThrowable(
                              () -> {
                                root.write("quick", TEXT);
                                root.close();
                              })))
              .succeedsWithin(Duration.ofSeconds(30))
              .isNull();
          out.write(TEXT);
        });
    assertThat(inside.resolve("slow")).hasContent("text");
    assertThat(OpenFiles.below(temp)).isEmpty();
  }

  @Test
  void aClosedDirectoryRefusesWork() {
    root.close();
    assertThatThrownBy(() -> root.mkdir("a")).hasMessageContaining("closed");
  }
}
