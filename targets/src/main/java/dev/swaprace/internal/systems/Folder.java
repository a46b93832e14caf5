package dev.swaprace.internal.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.system.linux.Fs;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import jnr.constants.platform.Errno;
import jnr.ffi.LibraryLoader;
import jnr.posix.FileStat;
import jnr.posix.POSIX;
import jnr.posix.POSIXFactory;
import jnr.posix.util.DefaultPOSIXHandler;
import org.jspecify.annotations.Nullable;

/**
 * Work in one directory. How it spells its children is what tells a vulnerable version from a fixed
 * one.
 */
final class Folder implements Closeable {
  /**
   * Say how a child is named: by the directory's path, beside its descriptor, or through {@code
   * /proc/self/fd}.
   */
  enum Naming {
    PATH,
    AT,
    PROC
  }

  static final int SEARCH_ONLY = Fs.PATH;

  private static final POSIX C =
      POSIXFactory.getNativePOSIX(
          new DefaultPOSIXHandler() {
            @Override
            public void error(Errno errno, String method, String detail) {
              // The default throws from some calls and not from others. Every result is checked
              // here instead.
            }
          });
  private static final AtCalls AT = LibraryLoader.create(AtCalls.class).load("c");
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String TEMPORARY = ".tmp-";

  final Path path;
  private final int descriptor;
  private final Naming naming;
  private final Set<Defence> defences;

  private Folder(Path path, int descriptor, Naming naming, Set<Defence> defences) {
    this.path = path;
    this.descriptor = descriptor;
    this.defences = defences;
    this.naming = defences.contains(Defence.PIN) ? naming : Naming.PATH;
  }

  /** Keep only a directory's path. */
  static Folder byPath(Path path, Set<Defence> defences) {
    return new Folder(path, -1, Naming.PATH, defences);
  }

  static Folder pin(Path path, Naming naming, Set<Defence> defences) throws IOException {
    return byPath(path, defences).child("", naming, 0);
  }

  Folder child(String name) throws IOException {
    return child(name, naming, 0);
  }

  Folder child(String name, Naming childNaming, int flags) throws IOException {
    return new Folder(
        path.resolve(name),
        open(name, flags | Fs.DIRECTORY | flag(Defence.NOFOLLOW, Fs.NOFOLLOW)),
        childNaming,
        defences);
  }

  /** Go down one component at a time, and close this folder. */
  Folder walk(@Nullable Path relative, int flags, boolean create) throws IOException {
    Folder current = this;
    for (Path name :
        relative == null || relative.toString().isEmpty() ? List.<Path>of() : relative) {
      try (Folder parent = current) {
        if (create) {
          parent.mkdir(name.toString());
        }
        current = parent.child(name.toString(), naming, flags);
      }
    }
    return current;
  }

  private int flag(Defence defence, int flag) {
    return defences.contains(defence) ? flag : 0;
  }

  private String spell(String name) {
    return naming == Naming.PATH
        ? path.resolve(name).toString()
        : "/proc/self/fd/" + descriptor + (name.isEmpty() ? "" : "/" + name);
  }

  private int open(String name, int flags) throws IOException {
    int all = flags | Fs.CLOSE_ON_EXEC;
    return check(
        naming == Naming.AT
            ? AT.openat(descriptor, name, all, 0600)
            : C.open(spell(name), all, 0600),
        name);
  }

  /** Say whether the held directory is the one that a path names now. */
  boolean isAt(String other, boolean follow) {
    FileStat there = C.allocateStat();
    return (follow ? C.stat(other, there) : C.lstat(other, there)) == 0
        && there.ino() == C.fstat(descriptor).ino();
  }

  /** Say whether {@code /proc/self/fd} leads to the held directory on this system. */
  boolean procWorks() {
    return isAt("/proc/self/fd/" + descriptor, true);
  }

  /** Look at an entry without following it. Return null if there is none. */
  @Nullable FileStat stat(String name) throws IOException {
    FileStat stat = C.allocateStat();
    int result = C.lstat(spell(name), stat);
    if (result < 0 && C.errno() == Errno.ENOENT.intValue()) {
      return null;
    }
    check(result, name);
    return stat;
  }

  boolean holdsDirectory(String name) throws IOException {
    FileStat stat = stat(name);
    return stat != null && stat.isDirectory();
  }

  List<String> list() throws IOException {
    String[] names = new File(spell("")).list();
    if (names == null) {
      throw new FileSystemException(path.toString(), null, "Cannot be listed");
    }
    return Arrays.stream(names).sorted().toList();
  }

  /** Make a directory unless the name is taken. */
  void mkdir(String name) throws IOException {
    int result =
        naming == Naming.AT ? AT.mkdirat(descriptor, name, 0755) : C.mkdir(spell(name), 0755);
    if (result < 0 && C.errno() != Errno.EEXIST.intValue()) {
      check(result, name);
    }
  }

  void unlink(String name) throws IOException {
    check(naming == Naming.AT ? AT.unlinkat(descriptor, name, 0) : C.unlink(spell(name)), name);
  }

  void rmdir(String name) throws IOException {
    check(naming == Naming.AT ? AT.unlinkat(descriptor, name, 0x200) : C.rmdir(spell(name)), name);
  }

  void rename(String name, Folder to, String newName) throws IOException {
    to.check(
        naming == Naming.AT
            ? AT.renameat(descriptor, name, to.descriptor, newName)
            : C.rename(spell(name), to.spell(newName)),
        newName);
  }

  String read(String name) throws IOException {
    int file =
        open(name, flag(Defence.NOFOLLOW, Fs.NOFOLLOW) | flag(Defence.NONBLOCK, Fs.NONBLOCK));
    try {
      if (!C.fstat(file).isFile()) {
        throw new FileSystemException(path.resolve(name).toString(), null, "Not a regular file");
      }
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      byte[] buffer = new byte[8192];
      for (int length; (length = check(C.read(file, buffer, buffer.length), name)) > 0; ) {
        content.write(buffer, 0, length);
      }
      return content.toString(UTF_8);
    } finally {
      C.close(file);
    }
  }

  /**
   * Make a new file, and only then ask for its content. It takes the owner and mode of a model, if
   * there is one.
   */
  void create(String name, Supplier<String> content, @Nullable FileStat model) throws IOException {
    int file =
        open(
            name,
            Fs.WRITE
                | Fs.CREATE
                | flag(Defence.EXCL, Fs.EXCLUSIVE)
                | flag(Defence.NOFOLLOW, Fs.NOFOLLOW));
    try {
      for (byte[] rest = content.get().getBytes(UTF_8); rest.length > 0; ) {
        rest = Arrays.copyOfRange(rest, check(C.write(file, rest, rest.length), name), rest.length);
      }
      if (model != null) {
        check(C.fchown(file, model.uid(), model.gid()), name);
        check(C.fchmod(file, model.mode() & 0777), name);
      }
    } finally {
      C.close(file);
    }
  }

  /**
   * Write a temp file and rename it into place. A failure leaves the old file, and no temp file.
   */
  void replace(String name, Supplier<String> content, @Nullable FileStat model) throws IOException {
    String temporary = TEMPORARY + Long.toUnsignedString(RANDOM.nextLong(), 36);
    try {
      create(temporary, content, model);
      rename(temporary, this, name);
    } catch (IOException | RuntimeException e) {
      if (stat(temporary) != null) {
        unlink(temporary);
      }
      throw new IOException("Cannot write " + path.resolve(name) + ": " + e.getMessage(), e);
    }
  }

  /** Remove the temp files that an earlier run left behind. */
  void sweep() throws IOException {
    for (String name : list()) {
      if (name.startsWith(TEMPORARY)) {
        unlink(name);
      }
    }
  }

  /** An error names the real path, never the descriptor's address. */
  private int check(int result, String name) throws IOException {
    if (result >= 0) {
      return result;
    }
    Errno errno = Errno.valueOf(C.errno());
    String file = path.resolve(name).toString();
    throw errno == Errno.ENOENT
        ? new NoSuchFileException(file)
        : errno == Errno.EEXIST
            ? new FileAlreadyExistsException(file)
            : new FileSystemException(file, null, errno.description());
  }

  @Override
  public void close() {
    if (descriptor >= 0) {
      C.close(descriptor);
    }
  }
}
