package dev.swaprace.model;

/** Say what a call does, whichever system call or spelling it uses. */
public enum Operation {
  OPEN,
  STAT,
  ACCESS,
  READLINK,
  REALPATH,
  STATFS,
  GETXATTR,
  MKDIR,
  MKNOD,
  UNLINK,
  RMDIR,
  RENAME,
  LINK,
  SYMLINK,
  TRUNCATE,
  CHMOD,
  CHOWN,
  UTIMES,
  SETXATTR,
  CHDIR,
  EXEC,
  WATCH,
  BIND,
  CONNECT
}
