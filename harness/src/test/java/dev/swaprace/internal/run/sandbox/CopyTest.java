package dev.swaprace.internal.run.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.model.Kind;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CopyTest {
  private interface Change {
    void make(Path root) throws IOException;
  }

  @TempDir Path temp;
  private Path root;
  private Copy copy;

  @BeforeEach
  void copyAFixture() throws IOException {
    Path fixture = temp.toRealPath().resolve("fixture");
    for (int number = 0; number < 48; number++) {
      Files.writeString(
          Files.createDirectories(fixture.resolve("d" + number % 4 + "/e" + number % 3))
              .resolve("f" + number),
          "old");
    }
    root = temp.toRealPath().resolve("root");
    copy =
        new Copy(
            Tree.of(fixture.toString(), Trees.survey(fixture.toString(), 100)),
            root.toString(),
            root + "-spare");
    copy.restore(0755, Set.of());
  }

  /** Describe every entry, in the order in which its directory lists it. */
  private List<String> state() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path path : all.toList()) {
        Stat stat = Fs.lstat(path.toString());
        lines.add(
            path
                + " "
                + List.of(stat.kind(), stat.mode(), stat.links(), stat.modified())
                + (stat.kind() == Kind.FILE
                    ? Bytes.decode(Fs.contentUnnoticed(path.toString()))
                    : ""));
      }
    }
    return lines;
  }

  static Stream<Named<Change>> changes() {
    return Stream.of(
        Named.of(
            "a write that keeps size and time",
            root -> {
              Path file = root.resolve("d1/e1/f1");
              FileTime time = Files.getLastModifiedTime(file);
              Files.setLastModifiedTime(Files.writeString(file, "new"), time);
            }),
        Named.of("a new file", root -> Files.createFile(root.resolve("d2/e0/new"))),
        Named.of("a deletion", root -> Files.delete(root.resolve("d1/e1/f1"))),
        Named.of("a mode", root -> Files.setPosixFilePermissions(root.resolve("d3"), Set.of())),
        Named.of(
            "a hard link elsewhere",
            root -> Files.createLink(root.resolveSibling("link"), root.resolve("d1/e1/f1"))),
        Named.of(
            "a link to the real directory",
            root ->
                Files.createSymbolicLink(
                    root.resolve("d2"),
                    Files.move(root.resolve("d2"), root.resolveSibling("aside")))),
        Named.of(
            "a rename there and back",
            root ->
                Files.move(
                    Files.move(root.resolve("d1"), root.resolve("other")), root.resolve("d1"))),
        Named.of("no root", root -> Trees.remove(root.toString())));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void everyChangeIsUndone(Change change) throws IOException {
    List<String> fresh = state();
    copy.restore(0755, Set.of());
    change.make(root);
    copy.restore(0755, Set.of());

    assertThat(state()).isEqualTo(fresh);
  }

  @Test
  void whatNoRunTouchedStaysAndWhatOneOpenedDoesNot() throws IOException {
    String untouched = root + "/d0/e0/f0";
    // On a coarse clock, what was written last is not trusted yet.
    await()
        .until(
            () -> {
              Stat before = Fs.lstat(untouched);
              copy.restore(0755, Set.of());
              return before.equals(Fs.lstat(untouched));
            });
    Stat before = Fs.lstat(untouched);
    try (FileChannel held = FileChannel.open(root.resolve("d1/e1/f1"), StandardOpenOption.WRITE);
        FileLock unused = held.lock()) {
      long locked = Fs.lstat(root + "/d1/e1/f1").inode();
      copy.restore(0755, Set.of(locked));

      assertThat(Fs.lstat(root + "/d1/e1/f1").inode()).isNotEqualTo(locked);
    }
    assertThat(Fs.lstat(untouched)).isEqualTo(before);
  }
}
