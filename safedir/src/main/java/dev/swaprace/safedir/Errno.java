package dev.swaprace.safedir;

import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import org.jspecify.annotations.Nullable;

/** Carry a failed call's number to the place that knows which path the caller gave. */
final class Errno extends Exception {
  static final int ENOENT = 2;
  static final int EINTR = 4;
  static final int EACCES = 13;
  static final int EEXIST = 17;
  static final int EXDEV = 18;
  static final int ENOTDIR = 20;
  static final int EISDIR = 21;
  static final int EINVAL = 22;
  static final int ENOSYS = 38;
  static final int ENOTEMPTY = 39;
  static final int ELOOP = 40;

  private static final long serialVersionUID = 1;

  final int number;

  Errno(int number) {
    this(number, null);
  }

  /** Refuse something that the kernel would allow. */
  Errno(int number, @Nullable String reason) {
    super(reason, null, false, false);
    this.number = number;
  }

  static Errno notRegular() {
    return new Errno(EINVAL, "Not a regular file");
  }

  String reason() {
    String own = getMessage();
    return own != null ? own : Kernel.C.strerror(number);
  }

  /** Give what the JDK's own file system throws for it. */
  FileSystemException inView(Object file, @Nullable Object other) {
    String first = file.toString();
    String second = other == null ? null : other.toString();
    switch (number) {
      case ENOENT:
        return new NoSuchFileException(first, second, getMessage());
      case EACCES:
        return new AccessDeniedException(first, second, getMessage());
      case EEXIST:
        return new FileAlreadyExistsException(first, second, getMessage());
      default:
        return new FileSystemException(first, second, reason());
    }
  }

  /** Give what SafeDir's own methods throw for it. */
  FileSystemException inSafeDir(String file) {
    switch (number) {
      case ENOTDIR:
        return new NotDirectoryException(file);
      case ENOTEMPTY:
        return new DirectoryNotEmptyException(file);
      case ELOOP:
        return new FileSystemException(file, null, "Is a symbolic link");
      default:
        return inView(file, null);
    }
  }
}
