package dev.swaprace.safedir;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.toList;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Draw operations of {@link Files} on a few names, so that they often meet. It is Java 8. */
final class RandomSteps {
  interface Step {
    Object in(Path root) throws Exception;
  }

  private static final String[] NAMES = {"a", "b", "c", ".d%20"};
  private static final OpenOption[] OPEN = {
    READ, WRITE, APPEND, CREATE, CREATE_NEW, TRUNCATE_EXISTING, DELETE_ON_CLOSE, NOFOLLOW_LINKS
  };
  private static final String[] MODES = {"rwx------", "rwxr-xr-x", "rwxrwx---"};

  private final Random random;
  private final boolean links;
  private final StringBuilder drawn = new StringBuilder();

  RandomSteps(long seed, boolean links) {
    random = new Random(seed);
    this.links = links;
  }

  /** Say what the last step was drawn from. */
  @Override
  public String toString() {
    return drawn.toString();
  }

  private <T> T noted(T value) {
    drawn.append(' ').append(value);
    return value;
  }

  private String name() {
    return NAMES[random.nextInt(NAMES.length)];
  }

  /** A ".." always follows a name that cannot lead to the root, so no path or link leaves it. */
  private String path() {
    StringBuilder path = new StringBuilder(name());
    while (random.nextInt(3) == 0) {
      int odd = random.nextInt(10);
      path.append(odd == 0 ? "/../" : odd == 1 ? "/./" : "/").append(name());
    }
    return noted(path.toString());
  }

  private <T> List<T> someOf(T[] all) {
    return noted(Stream.of(all).filter(each -> random.nextInt(3) == 0).collect(toList()));
  }

  Step next() {
    drawn.setLength(0);
    String kind = noted(random.nextBoolean() ? "change" : "look");
    String path = path();
    LinkOption[] follow = someOf(LinkOption.values()).toArray(new LinkOption[0]);
    return kind.equals("change") ? change(path) : look(path, follow);
  }

  private Step change(String path) {
    byte[] bytes = new byte[random.nextInt(9)];
    random.nextBytes(bytes);
    Set<PosixFilePermission> mode =
        PosixFilePermissions.fromString(MODES[random.nextInt(MODES.length)]);
    switch (noted(random.nextInt(links ? 17 : 15))) {
      case 0:
        return root ->
            Files.createDirectory(root.resolve(path), PosixFilePermissions.asFileAttribute(mode));
      case 1:
      case 2:
        return root -> Files.createDirectories(root.resolve(path));
      case 3:
        return root -> Files.createFile(root.resolve(path));
      case 4:
        return root -> Files.write(root.resolve(path), bytes);
      case 5:
        return channel(path, new HashSet<>(someOf(OPEN)), bytes);
      case 6:
        return root -> {
          Files.delete(root.resolve(path));
          return "deleted";
        };
      case 7:
        return root -> Files.deleteIfExists(root.resolve(path));
      case 8:
        return transfer(path, COPY_ATTRIBUTES);
      case 9:
      case 10:
        return transfer(path, ATOMIC_MOVE);
      case 11:
        return root -> Files.setPosixFilePermissions(root.resolve(path), mode);
      case 12:
        FileTime time = FileTime.fromMillis(random.nextInt(Integer.MAX_VALUE) * 500L);
        return root ->
            Files.getLastModifiedTime(Files.setLastModifiedTime(root.resolve(path), time));
      case 13:
        String existing = path();
        return root -> Files.createLink(root.resolve(path), root.resolve(existing));
      case 14:
        CopyOption[] options =
            someOf(new CopyOption[] {REPLACE_EXISTING}).toArray(new CopyOption[0]);
        return root -> Files.copy(new ByteArrayInputStream(bytes), root.resolve(path), options);
      case 15:
        String absolute = path();
        return root -> Files.createSymbolicLink(root.resolve(path), root.resolve(absolute));
      default:
        String relative = path();
        return root ->
            Files.createSymbolicLink(root.resolve(path), root.getFileSystem().getPath(relative));
    }
  }

  private static Step channel(String path, Set<OpenOption> options, byte[] bytes) {
    return root -> {
      try (FileChannel channel = FileChannel.open(root.resolve(path), options)) {
        return options.contains(WRITE) || options.contains(APPEND)
            ? channel.write(ByteBuffer.wrap(bytes)) + " to " + channel.position()
            : channel.read(ByteBuffer.allocate(4));
      }
    };
  }

  private Step transfer(String path, CopyOption special) {
    String target = path();
    CopyOption[] options =
        someOf(new CopyOption[] {REPLACE_EXISTING, NOFOLLOW_LINKS, special})
            .toArray(new CopyOption[0]);
    return root ->
        special == ATOMIC_MOVE
            ? move(root.resolve(path), root.resolve(target), options)
            : Files.copy(root.resolve(path), root.resolve(target), options);
  }

  /** Leave out a directory's move into itself, which the JDK refuses after deleting the target. */
  private static Path move(Path source, Path target, CopyOption... options) throws IOException {
    boolean intoItself =
        Files.isDirectory(source, NOFOLLOW_LINKS)
            && Files.exists(target, NOFOLLOW_LINKS)
            && target.getParent().toRealPath().startsWith(source.toRealPath());
    return intoItself ? source : Files.move(source, target, options);
  }

  private Step look(String path, LinkOption[] follow) {
    switch (noted(random.nextInt(12))) {
      case 0:
        return root -> Arrays.toString(Files.readAllBytes(root.resolve(path)));
      case 1:
        return root ->
            Files.exists(root.resolve(path), follow)
                + " "
                + Files.notExists(root.resolve(path), follow);
      case 2:
        return root ->
            Files.isDirectory(root.resolve(path), follow)
                + " "
                + Files.isRegularFile(root.resolve(path), follow)
                + " "
                + Files.isSymbolicLink(root.resolve(path));
      case 3:
        return root ->
            Files.isReadable(root.resolve(path))
                + " "
                + Files.isExecutable(root.resolve(path))
                + " "
                + Files.isHidden(root.resolve(path));
      case 4:
        return root ->
            new TreeMap<>(
                Files.readAttributes(root.resolve(path), "unix:mode,nlink,owner", follow));
      case 5:
        return root ->
            Files.getOwner(root.resolve(path), follow)
                + " "
                + PosixFilePermissions.toString(
                    Files.getPosixFilePermissions(root.resolve(path), follow));
      case 6:
        return root -> sorted(root.resolve(path), false);
      case 7:
        return root -> sorted(root.resolve(path), true);
      case 8:
        return root -> Files.readSymbolicLink(root.resolve(path));
      case 9:
        return root -> root.resolve(path).toRealPath(follow);
      case 10:
        String other = path();
        return root -> Files.isSameFile(root.resolve(path), root.resolve(other));
      default:
        return root ->
            Files.readAttributes(root.resolve(path), BasicFileAttributes.class, follow).isOther();
    }
  }

  private static List<Path> sorted(Path top, boolean deep) throws IOException {
    try (Stream<Path> all = deep ? Files.walk(top) : Files.list(top)) {
      return all.sorted().collect(toList());
    }
  }
}
