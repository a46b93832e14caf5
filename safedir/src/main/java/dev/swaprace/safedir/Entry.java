package dev.swaprace.safedir;

import static dev.swaprace.safedir.Kernel.C;
import static dev.swaprace.safedir.Kernel.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import org.jspecify.annotations.Nullable;

/** Hold an open directory and one raw name in it. No method follows a link of that name. */
final class Entry implements Closeable {
  final Descriptor directory;
  final String name;

  /** Take over one hold on the directory. */
  Entry(Descriptor directory, String name) {
    this.directory = directory;
    this.name = name;
  }

  Descriptor open(int flags, int mode) throws Errno {
    return directory.open(name, flags, mode);
  }

  Status status() throws Errno {
    return Status.of(directory.number, name, Kernel.AT_SYMLINK_NOFOLLOW);
  }

  @Nullable Status statusIfAny() {
    try {
      return status();
    } catch (Errno absent) {
      return null;
    }
  }

  String readLink() throws Errno {
    byte[] target = new byte[Kernel.PATH_MAX];
    long length = check(C.readlinkat(directory.number, RawNames.forC(name), target, target.length));
    return new String(target, 0, (int) length, ISO_8859_1);
  }

  @Nullable String linkIfAny() {
    try {
      return readLink();
    } catch (Errno noLink) {
      return null;
    }
  }

  void makeDirectory(int mode) throws Errno {
    check(C.mkdirat(directory.number, RawNames.forC(name), mode));
  }

  void makeLink(String target) throws Errno {
    check(C.symlinkat(RawNames.forC(target), directory.number, RawNames.forC(name)));
  }

  void linkAs(Entry other) throws Errno {
    check(
        C.linkat(
            directory.number,
            RawNames.forC(name),
            other.directory.number,
            RawNames.forC(other.name),
            0));
  }

  /** Remove it, or return false if it is a directory. */
  boolean unlink() throws Errno {
    try {
      check(C.unlinkat(directory.number, RawNames.forC(name), 0));
      return true;
    } catch (Errno e) {
      if (e.number != Errno.EISDIR) {
        throw e;
      }
      return false;
    }
  }

  void removeDirectory() throws Errno {
    check(C.unlinkat(directory.number, RawNames.forC(name), Kernel.AT_REMOVEDIR));
  }

  void remove() throws Errno {
    if (!unlink()) {
      removeDirectory();
    }
  }

  /** Remove a file that is of no use, if that can be done. */
  void discard() {
    C.unlinkat(directory.number, RawNames.forC(name), 0);
  }

  void renameOver(Entry other) throws Errno {
    check(
        C.renameat(
            directory.number,
            RawNames.forC(name),
            other.directory.number,
            RawNames.forC(other.name)));
  }

  /** Rename it in one step, unless the other name is taken. */
  void renameTo(Entry other) throws Errno {
    try {
      check(
          C.syscall(
              Kernel.SYS_RENAMEAT2,
              directory.number,
              RawNames.forC(name),
              other.directory.number,
              RawNames.forC(other.name),
              Kernel.RENAME_NOREPLACE));
    } catch (Errno e) {
      if (e.number != Errno.EINVAL && e.number != Errno.ENOSYS) {
        throw e;
      }
      // NFS lacks the flag. A new link replaces nothing, and a directory only an empty one.
      if (status().isDirectory()) {
        renameOver(other);
      } else {
        linkAs(other);
        remove();
      }
    }
  }

  @Override
  public void close() {
    directory.close();
  }
}
