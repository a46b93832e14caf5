package dev.swaprace.safedir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.ClosedFileSystemException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.DosFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"true", "false"})
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ViewTest {
  private static final FileTime TIME = FileTime.from(Instant.parse("2001-02-03T04:05:06.789Z"));

  /** Each follows a link at the end of its path, on an ordinary file system. */
  private static final List<ThrowingConsumer<Path>> FOLLOWING =
      List.of(
          Files::readAllBytes,
          Files::size,
          Files::getFileStore,
          path -> assertThat(path.toRealPath()).isAbsolute(),
          path -> Files.writeString(path, "ours"),
          path -> Files.writeString(path, "ours", APPEND),
          path -> AsynchronousFileChannel.open(path, WRITE, TRUNCATE_EXISTING).close(),
          path -> Files.copy(path, path.getFileSystem().getPath("copy"), REPLACE_EXISTING),
          path -> Files.setLastModifiedTime(path, TIME),
          path -> Files.setAttribute(path, "unix:mode", 0777),
          path -> Files.setOwner(path, Files.getOwner(Path.of("/proc/self"))),
          path ->
              Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxrwxrwx")));

  private static final List<ThrowingConsumer<Path>> ON_THE_ENTRY =
      List.of(
          Files::delete,
          path -> Files.readAttributes(path, "*", NOFOLLOW_LINKS),
          path -> Files.createFile(path.resolveSibling("new")),
          path -> Files.createDirectories(path.resolveSibling("new/er")),
          path -> list(path.getParent()),
          path -> Files.createSymbolicLink(path.resolveSibling("new"), Path.of("file")),
          path -> Files.createLink(path.getFileSystem().getPath("new"), path),
          path -> Files.move(path, path.getFileSystem().getPath("new")),
          path -> Files.move(path.getFileSystem().getPath("own"), path, ATOMIC_MOVE),
          path -> Files.copy(path.getFileSystem().getPath("own"), path, REPLACE_EXISTING));

  private final String openat2;
  @TempDir Path temp;
  private Path inside;
  private Path outside;
  private Map<String, Object> before;
  private SafeDir safe;
  private Path root;

  ViewTest(String openat2) {
    this.openat2 = openat2;
  }

  @BeforeEach
  void pin() throws IOException {
    System.setProperty(ViewFileSystem.OPENAT2_PROPERTY, openat2);
    inside = Files.createDirectory(temp.resolve("in"));
    outside = Files.createDirectory(temp.resolve("in-not"));
    Files.writeString(inside.resolve("own"), "ours");
    before = Files.readAttributes(Files.writeString(outside.resolve("file"), "theirs"), "unix:*");
    safe = SafeDir.open(inside);
    root = safe.asPath();
  }

  @AfterEach
  void nothingOutsideChanged() throws IOException {
    System.clearProperty(ViewFileSystem.OPENAT2_PROPERTY);
    safe.close();
    assertThat(outside.toFile().list()).containsExactly("file");
    assertThat(Files.readAttributes(outside.resolve("file"), "unix:*")).isEqualTo(before);
    assertThat(OpenFiles.below(temp)).isEmpty();
  }

  private static void list(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      assertThat(entries.toList()).isNotEmpty();
    }
  }

  private static void refusesAll(List<ThrowingConsumer<Path>> uses, Path path, String reason) {
    assertThat(uses)
        .allSatisfy(
            use ->
                assertThatThrownBy(() -> use.acceptThrows(path))
                    .isInstanceOf(FileSystemException.class)
                    .hasMessageContaining(reason));
  }

  @Test
  void noPathLeadsOut() {
    for (String path : List.of("../in-not/file", "./../in/own", outside + "/file")) {
      refusesAll(FOLLOWING, root.resolve(path), "Leads out of the pinned directory");
      refusesAll(ON_THE_ENTRY, root.resolve(path), "Leads out of the pinned directory");
    }
    assertThatThrownBy(() -> Files.delete(root)).hasMessageContaining("pin its parent");
  }

  @Test
  void noLinkIsFollowedUnasked() throws IOException {
    Files.createSymbolicLink(root.resolve("dir"), outside);
    Files.createSymbolicLink(root.resolve("near"), Path.of("own"));
    Files.createSymbolicLink(root.resolve("dangling"), Path.of("new"));
    for (String path : List.of("dir/file", "dir/../own", "near", "dangling")) {
      refusesAll(FOLLOWING, root.resolve(path), "symbolic link");
    }
    refusesAll(ON_THE_ENTRY, root.resolve("dir/file"), "symbolic link");
    assertThatThrownBy(() -> SafeDir.open(root.resolve("dir/..")))
        .hasMessageContaining("symbolic link");
    assertThat(Files.readSymbolicLink(root.resolve("dir"))).hasToString(outside.toString());
    Files.setAttribute(root.resolve("near"), "lastModifiedTime", TIME, NOFOLLOW_LINKS);
    assertThat(Files.getLastModifiedTime(inside.resolve("near"), NOFOLLOW_LINKS)).isEqualTo(TIME);
    assertThat(Files.getLastModifiedTime(inside.resolve("own"))).isNotEqualTo(TIME);
  }

  @Test
  void whenAskedALinkIsFollowedOnlyBeneath() throws IOException {
    Files.createDirectory(inside.resolve("sub"));
    Files.createSymbolicLink(inside.resolve("sub/up"), Path.of("../own"));
    Files.createSymbolicLink(inside.resolve("sub/out"), Path.of("../../in-not"));
    Files.createSymbolicLink(inside.resolve("far"), outside.resolve("file"));
    Files.createSymbolicLink(inside.resolve("loop"), Path.of("loop"));
    try (SafeDir following = SafeDir.open(inside, SafeDir.Option.FOLLOW_LINKS_BENEATH)) {
      Path top = following.asPath();
      assertThat(Files.readString(top.resolve("sub/up"))).isEqualTo("ours");
      refusesAll(FOLLOWING, top.resolve("far"), "Leads out");
      refusesAll(FOLLOWING, top.resolve("sub/out/file"), "Leads out");
      refusesAll(ON_THE_ENTRY, top.resolve("sub/out/file"), "Leads out");
      refusesAll(FOLLOWING, top.resolve("loop"), "Too many levels");
    }
  }

  @Test
  void itStaysWithTheDirectoryAndNotWithItsName() throws IOException {
    Files.move(inside, temp.resolve("moved"));
    Files.createSymbolicLink(inside, outside);
    Files.writeString(root.resolve("file"), "ours");
    assertThat(temp.resolve("moved/file")).hasContent("ours");
  }

  @Test
  void aFifoBlocksNothing() throws Exception {
    assertThat(new ProcessBuilder("mkfifo", inside + "/fifo").start().waitFor()).isZero();
    Path fifo = root.resolve("fifo");
    refusesAll(
        List.of(
            Files::readAllBytes,
            path -> Files.writeString(path, "x"),
            path -> Files.copy(path, root.resolve("copy")),
            path -> Files.readAttributes(path, "user:*"),
            path -> Files.readAttributes(path, DosFileAttributes.class)),
        fifo,
        "Not a regular file");
    assertThatThrownBy(() -> list(fifo)).isInstanceOf(NotDirectoryException.class);
    Files.setLastModifiedTime(fifo, TIME);
    Files.setAttribute(fifo, "posix:permissions", Set.of(), NOFOLLOW_LINKS);
    assertThat(Files.getLastModifiedTime(fifo)).isEqualTo(TIME);
    Files.delete(Files.move(fifo, root.resolve("moved")));
  }

  @Test
  void filesComeFromOrdinaryPathsAndGoToAnotherView() throws IOException {
    Path plain = Files.setLastModifiedTime(Files.writeString(temp.resolve("plain"), "text"), TIME);
    Files.copy(plain, root.resolve("copied"));
    Files.move(plain, root.resolve("moved"));
    try (SafeDir other = SafeDir.open(temp)) {
      Files.copy(root.resolve("copied"), other.asPath().resolve("copied"));
      Files.move(root.resolve("moved"), other.asPath().resolve("moved"));
    }
    assertThat(List.of(temp.resolve("copied"), temp.resolve("moved")))
        .allSatisfy(file -> assertThat(file).hasContent("text"));
    assertThat(Files.getLastModifiedTime(temp.resolve("moved"))).isEqualTo(TIME);
    assertThat(safe.list()).containsExactly("copied", "own");
    assertThat(root.resolve(temp.relativize(plain)).getFileSystem()).isSameAs(root.getFileSystem());
  }

  @Test
  void aMoveToAnotherMountKeepsModeAndTime() throws IOException {
    Path memory = Files.createTempDirectory(Path.of("/dev/shm"), "safedir");
    try (SafeDir other = SafeDir.open(memory)) {
      assertThat(Files.getFileStore(other.asPath())).isNotEqualTo(Files.getFileStore(root));
      assertThat(Files.getFileStore(other.asPath()).type())
          .isEqualTo(Files.getFileStore(memory).type());
      Files.setAttribute(Files.setLastModifiedTime(root.resolve("own"), TIME), "unix:mode", 0757);
      Path there = other.asPath().resolve("own");
      assertThatThrownBy(() -> Files.move(root.resolve("own"), there, ATOMIC_MOVE))
          .isInstanceOf(AtomicMoveNotSupportedException.class);
      Files.move(root.resolve("own"), there);
      assertThat(inside).isEmptyDirectory();
      Files.move(there, root.resolve("back"));
      assertThat(inside.resolve("back")).hasContent("ours");
      assertThat(Files.readAttributes(inside.resolve("back"), "unix:mode,lastModifiedTime"))
          .containsValues(0100757, TIME);
    } finally {
      Files.deleteIfExists(memory.resolve("own"));
      Files.delete(memory);
    }
  }

  @Test
  void newFilesHaveTheModesThatTheJdkGives() throws IOException {
    assertThat(Files.getAttribute(Files.createTempFile(root, "a", null), "unix:mode"))
        .isEqualTo(0100600);
    assertThat(Files.getAttribute(Files.createTempDirectory(root, "a"), "unix:mode"))
        .isEqualTo(040700);
    assertThat(Files.getAttribute(Files.createFile(root.resolve("a12345678901234")), "unix:mode"))
        .isEqualTo(Files.getAttribute(inside.resolve("own"), "unix:mode"));
    try (SeekableByteChannel channel =
        Files.newByteChannel(
            root.resolve("locked"),
            Set.of(WRITE, CREATE_NEW),
            PosixFilePermissions.asFileAttribute(Set.of(PosixFilePermission.OWNER_READ)))) {
      channel.write(ByteBuffer.allocate(3));
    }
    assertThat(Files.readAttributes(inside.resolve("locked"), "unix:mode,size"))
        .containsValues(0100400, 3L);
  }

  @Test
  void aStreamWritesItsSliceAndRefusesOnceClosed() throws IOException {
    // The first name fits in a thread's native memory, and the second does not.
    for (String name : List.of("new", ("n".repeat(250) + "/").repeat(4) + "new")) {
      Files.createDirectories(root.resolve(name).getParent());
      OutputStream out = Files.newOutputStream(root.resolve(name));
      out.write("abcdef".getBytes(UTF_8), 2, 3);
      out.write('!');
      assertThatThrownBy(() -> out.write(new byte[2], 1, 2))
          .isInstanceOf(IndexOutOfBoundsException.class);
      out.close();
      out.close();
      assertThatThrownBy(() -> out.write(1)).isInstanceOf(ClosedChannelException.class);
      assertThat(Files.readString(root.resolve(name))).isEqualTo("cde!");
    }
  }

  @Test
  void aStreamThatNobodyClosesGivesItsDescriptorBack() throws IOException {
    Files.newOutputStream(root.resolve("lost")).write(1);
    for (int i = 0; isOpen(inside.resolve("lost")); i++) {
      assertThat(i).as("collections").isLessThan(200);
      System.gc();
      Files.newOutputStream(root.resolve("next" + i)).close();
    }
  }

  private static boolean isOpen(Path file) throws IOException {
    try (Stream<Path> all = Files.list(Path.of("/proc/self/fd"))) {
      for (Path descriptor : all.toList()) {
        if (Files.exists(descriptor) && Files.isSameFile(descriptor, file)) {
          return true;
        }
      }
      return false;
    }
  }

  @Test
  void aChannelLocksAndMapsAndALibraryReadsAZip() throws IOException {
    try (FileChannel channel = FileChannel.open(root.resolve("own"), READ, WRITE);
        FileLock lock = channel.lock()) {
      channel.map(FileChannel.MapMode.READ_WRITE, 0, 1).put((byte) 'O').rewind();
      assertThat(Files.size(root.resolve("own"))).isEqualTo(4);
      assertThat(lock.isValid()).isTrue();
    }
    assertThat(inside.resolve("own")).hasContent("Ours");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(root.resolve("a.zip")))) {
      zip.putNextEntry(new ZipEntry("entry"));
    }
    try (FileSystem zip = FileSystems.newFileSystem(root.resolve("a.zip"))) {
      assertThat(zip.getPath("entry")).exists();
    }
  }

  @Test
  @SuppressWarnings("StreamResourceLeak") // They are closed together.
  void aSecureStreamWorksAlsoWithoutADescriptorOfItsOwn() throws IOException {
    List<DirectoryStream<Path>> held = new ArrayList<>();
    try {
      for (int round = 0; round < ViewStream.MOST_HELD + 5; round++) {
        Files.createDirectories(root.resolve("a/b"));
        SecureDirectoryStream<Path> a =
            (SecureDirectoryStream<Path>) Files.newDirectoryStream(root.resolve("a"));
        held.add(a);
        try (SecureDirectoryStream<Path> b = a.newDirectoryStream(Path.of("b"), NOFOLLOW_LINKS)) {
          b.newByteChannel(Path.of("new"), Set.of(WRITE, CREATE_NEW)).close();
          assertThat(
                  b.getFileAttributeView(Path.of("new"), PosixFileAttributeView.class)
                      .readAttributes()
                      .isRegularFile())
              .isTrue();
          b.move(Path.of("new"), a, Path.of("moved"));
        }
        a.deleteDirectory(Path.of("b"));
        a.deleteFile(Path.of("moved"));
        assertThat(inside.resolve("a")).isEmptyDirectory();
      }
      assertThat(OpenFiles.below(temp)).hasSize(ViewStream.MOST_HELD + 1);
      Files.move(inside.resolve("a"), inside.resolve("old"));
      Files.createDirectories(inside.resolve("a/b"));
      for (DirectoryStream<Path> each : List.of(held.get(0), held.get(held.size() - 1))) {
        assertThatThrownBy(() -> ((SecureDirectoryStream<Path>) each).deleteDirectory(Path.of("b")))
            .isInstanceOf(NoSuchFileException.class);
      }
    } finally {
      for (DirectoryStream<Path> each : held) {
        each.close();
      }
    }
  }

  @Test
  void everyNameLeadsToItsFileInAnyLocale() throws Exception {
    Files.writeString(root.resolve("é%e9"), "text");
    assertThat(safe.read("é%e9")).asString(UTF_8).isEqualTo("text");
    assertThat(
            new ProcessBuilder("sh", "-c", "mkdir \"$(printf '\\377')\"")
                .directory(inside.toFile())
                .start()
                .waitFor())
        .isZero();
    try (Stream<Path> all = Files.list(root)) {
      for (Path each : all.toList()) {
        safe.removeTree(each);
      }
    }
    assertThat(inside).isEmptyDirectory();
  }

  @Test
  void whatWouldLeaveTheViewIsRefusedWithTheReason() throws IOException {
    assertThatThrownBy(root::toFile)
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("swapped link");
    assertThatThrownBy(() -> Path.of(root.toUri())).isInstanceOf(FileSystemNotFoundException.class);
    try (InputStream open = Files.newInputStream(root.resolve("own"))) {
      safe.close();
      assertThat(open).hasContent("ours");
    }
    assertThatThrownBy(() -> Files.size(root)).isInstanceOf(ClosedFileSystemException.class);
  }
}
