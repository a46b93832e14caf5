package dev.swaprace.safedir;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Paths;

/** Hold a path of the view with the resolver that looks it up, and word the errors about it. */
final class Place {
  /** Work on a file through its descriptor. */
  interface Use<T> {
    T of(Descriptor file) throws IOException, Errno;
  }

  final ViewPath path;
  private final Resolver resolver;

  Place(Resolver resolver, ViewPath path) {
    this.resolver = resolver;
    this.path = path;
  }

  Descriptor open(int flags, int mode, boolean follow) throws Errno {
    return resolver.open(path.raw(), flags, mode, follow);
  }

  /** Get hold of the file without opening it for reading or writing, so that nothing blocks. */
  Descriptor pin(boolean follow) throws Errno {
    return open(Kernel.O_PATH, 0, follow);
  }

  Entry entry() throws Errno {
    return entry(false);
  }

  Entry entry(boolean follow) throws Errno {
    return resolver.entry(path.raw(), follow);
  }

  /** Let the JDK do the work on a descriptor's handle, and name this path in what it throws. */
  <T> T use(Descriptor file, Use<T> use) throws IOException, Errno {
    try {
      return use.of(file);
    } catch (FileSystemException e) {
      int number =
          e instanceof AccessDeniedException
              ? Errno.EACCES
              : e instanceof NoSuchFileException ? Errno.ENOENT : 0;
      throw new Errno(number, e.getReason());
    }
  }

  <T> T with(boolean follow, Use<T> use) throws IOException {
    try (Descriptor file = pin(follow)) {
      return use(file, use);
    } catch (Errno e) {
      throw failure(e);
    }
  }

  /** Do as {@link #with} does, for a call that only looks. */
  <T> T inspect(boolean follow, Use<T> use) throws IOException {
    try (Descriptor file = pin(follow)) {
      return use(file, use);
    } catch (Errno e) {
      throw failureToFind(e);
    }
  }

  FileSystemException failure(Errno e) {
    return e.inView(path, null);
  }

  /** Word the failure of a call that only looks. */
  FileSystemException failureToFind(Errno e) {
    return e.number == Errno.ENOTDIR && jdkFindsNothingBelowAFile()
        ? new NoSuchFileException(path.toString())
        : failure(e);
  }

  /** Newer JDKs report ENOTDIR as a missing file. */
  private static boolean jdkFindsNothingBelowAFile() {
    return Files.notExists(Paths.get("/proc/self/stat/below"));
  }

  /** Word the failure to remove it. */
  FileSystemException failureToRemove(Errno e) {
    return e.number == Errno.ENOTEMPTY
            || e.number == Errno.EEXIST
            || (e.number == Errno.EINVAL && path.endsWith(".."))
        ? new DirectoryNotEmptyException(path.toString())
        : e.number == Errno.EINVAL
                && path.toAbsolutePath().normalize().equals(path.getFileSystem().top())
            ? new FileSystemException(
                path.toString(),
                null,
                "Is the pinned directory itself. To remove it, pin its parent")
            : failure(e);
  }

  static boolean follows(LinkOption... options) {
    for (LinkOption option : options) {
      requireNonNull(option);
    }
    return options.length == 0;
  }
}
