package dev.swaprace.internal.model.call;

import static dev.swaprace.internal.model.call.Flag.CREATE;
import static dev.swaprace.internal.model.call.Flag.DIRECTORY;
import static dev.swaprace.internal.model.call.Flag.EITHER;
import static dev.swaprace.internal.model.call.Flag.NOFOLLOW;
import static dev.swaprace.internal.model.call.Flag.WRITE;

import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** List every system call and C function that takes a path, to be checked against the manual. */
public final class PathCalls {
  /** Hold one line of the table. A number is -1 where the processor has no such system call. */
  public record Row(String name, int x86, int arm, Signature signature) {}

  public static final List<Row> ROWS =
      List.of(
          row("open", 2, -1, Operation.OPEN, "pom"),
          row("creat", 85, -1, Operation.OPEN, "pm", WRITE, Flag.WRITE_ONLY, CREATE, Flag.TRUNCATE),
          row("openat", 257, 56, Operation.OPEN, "dpom"),
          row("openat2", 437, 437, Operation.OPEN, "dph"),
          row("open_tree", 428, 428, Operation.OPEN, "dpa", Flag.PATH),
          row("open_tree_attr", 467, 467, Operation.OPEN, "dpa", Flag.PATH),
          row("acct", 163, 89, Operation.OPEN, "p", WRITE, Flag.APPEND),
          row("swapon", 167, 224, Operation.OPEN, "p", WRITE),
          row("swapoff", 168, 225, Operation.OPEN, "p", WRITE),
          row("uselib", 134, -1, Operation.OPEN, "p"),
          row("opendir", -1, -1, Operation.OPEN, "p", DIRECTORY),
          row("stat", 4, -1, Operation.STAT, "p"),
          row("lstat", 6, -1, Operation.STAT, "p", NOFOLLOW),
          row("fstatat", 262, 79, Operation.STAT, "dp-a"),
          row("statx", 332, 291, Operation.STAT, "dpa"),
          row("name_to_handle_at", 303, 264, Operation.STAT, "dp"),
          row("__xstat", -1, -1, Operation.STAT, "-p"),
          row("__lxstat", -1, -1, Operation.STAT, "-p", NOFOLLOW),
          row("__fxstatat", -1, -1, Operation.STAT, "-dp-a"),
          row("access", 21, -1, Operation.ACCESS, "pm"),
          row("faccessat", 269, 48, Operation.ACCESS, "dpm"),
          row("faccessat2", 439, 439, Operation.ACCESS, "dpma"),
          row("readlink", 89, -1, Operation.READLINK, "p"),
          row("readlinkat", 267, 78, Operation.READLINK, "dp"),
          row("realpath", -1, -1, Operation.REALPATH, "p"),
          row("statfs", 137, 43, Operation.STATFS, "p"),
          row("statvfs", -1, -1, Operation.STATFS, "p"),
          row("mkdir", 83, -1, Operation.MKDIR, "pm"),
          row("mkdirat", 258, 34, Operation.MKDIR, "dpm"),
          row("mknod", 133, -1, Operation.MKNOD, "p"),
          row("mknodat", 259, 33, Operation.MKNOD, "dp"),
          row("mkfifo", -1, -1, Operation.MKNOD, "p"),
          row("mkfifoat", -1, -1, Operation.MKNOD, "dp"),
          row("unlink", 87, -1, Operation.UNLINK, "p"),
          row("unlinkat", 263, 35, Operation.UNLINK, "dpu"),
          row("remove", -1, -1, Operation.UNLINK, "p", EITHER),
          row("rmdir", 84, -1, Operation.RMDIR, "p"),
          row("rename", 82, -1, Operation.RENAME, "pp"),
          row("renameat", 264, 38, Operation.RENAME, "dpdp"),
          row("renameat2", 316, 276, Operation.RENAME, "dpdpx"),
          row("link", 86, -1, Operation.LINK, "pp"),
          row("linkat", 265, 37, Operation.LINK, "dpdpf"),
          row("symlink", 88, -1, Operation.SYMLINK, "-p"),
          row("symlinkat", 266, 36, Operation.SYMLINK, "-dp"),
          row("truncate", 76, 45, Operation.TRUNCATE, "p"),
          row("chmod", 90, -1, Operation.CHMOD, "p"),
          row("lchmod", -1, -1, Operation.CHMOD, "p", NOFOLLOW),
          row("fchmodat", 268, 53, Operation.CHMOD, "dp"),
          row("fchmodat2", 452, 452, Operation.CHMOD, "dp-a"),
          row("chown", 92, -1, Operation.CHOWN, "pw"),
          row("lchown", 94, -1, Operation.CHOWN, "pw", NOFOLLOW),
          row("fchownat", 260, 54, Operation.CHOWN, "dpw-a"),
          row("utime", 132, -1, Operation.UTIMES, "p"),
          row("utimes", 235, -1, Operation.UTIMES, "p"),
          row("lutimes", -1, -1, Operation.UTIMES, "p", NOFOLLOW),
          row("futimesat", 261, -1, Operation.UTIMES, "dp"),
          row("utimensat", 280, 88, Operation.UTIMES, "dp-a"),
          row("setxattr", 188, 5, Operation.SETXATTR, "p"),
          row("lsetxattr", 189, 6, Operation.SETXATTR, "p", NOFOLLOW),
          row("setxattrat", 463, 463, Operation.SETXATTR, "dpa"),
          row("removexattr", 197, 14, Operation.SETXATTR, "p"),
          row("lremovexattr", 198, 15, Operation.SETXATTR, "p", NOFOLLOW),
          row("removexattrat", 466, 466, Operation.SETXATTR, "dpa"),
          row("file_setattr", 469, 469, Operation.SETXATTR, "dp--a"),
          row("getxattr", 191, 8, Operation.GETXATTR, "p"),
          row("lgetxattr", 192, 9, Operation.GETXATTR, "p", NOFOLLOW),
          row("getxattrat", 464, 464, Operation.GETXATTR, "dpa"),
          row("listxattr", 194, 11, Operation.GETXATTR, "p"),
          row("llistxattr", 195, 12, Operation.GETXATTR, "p", NOFOLLOW),
          row("listxattrat", 465, 465, Operation.GETXATTR, "dpa"),
          row("file_getattr", 468, 468, Operation.GETXATTR, "dp--a"),
          row("chdir", 80, 49, Operation.CHDIR, "p"),
          row("execve", 59, 221, Operation.EXEC, "p"),
          row("execveat", 322, 281, Operation.EXEC, "dp--a"),
          row("inotify_add_watch", 254, 27, Operation.WATCH, "-pi"),
          row("fanotify_mark", 301, 263, Operation.WATCH, "-n-dp"),
          row("bind", 49, 200, Operation.BIND, "-s"),
          row("connect", 42, 203, Operation.CONNECT, "-s"),
          row("sendto", 44, 206, Operation.CONNECT, "----s"));

  /** The C functions of these names take the flags that only the later system calls have. */
  private static final Map<String, String> FUNCTIONS =
      Map.of("faccessat", "faccessat2", "fchmodat", "fchmodat2");

  private PathCalls() {}

  private static Row row(
      String name, int x86, int arm, Operation operation, String layout, Flag... fixed) {
    return new Row(name, x86, arm, Signature.of(operation, layout, fixed));
  }

  /** Find the signature of one of this processor's system calls. */
  public static @Nullable Signature systemCall(long number) {
    for (Row row : ROWS) {
      if (number >= 0 && Arch.CURRENT.pick(row.x86(), row.arm()) == number) {
        return row.signature();
      }
    }
    return null;
  }

  /** Find the signature of a C function, under its plain or its large-file name. */
  public static @Nullable Signature function(String name) {
    String plain = name.endsWith("64") ? name.substring(0, name.length() - 2) : name;
    String wanted = FUNCTIONS.getOrDefault(plain, plain);
    for (Row row : ROWS) {
      if (row.name().equals(wanted)) {
        return row.signature();
      }
    }
    return null;
  }
}
