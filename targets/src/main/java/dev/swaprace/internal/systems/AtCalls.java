package dev.swaprace.internal.systems;

/** Declare the calls that JNR-POSIX lacks. */
public interface AtCalls {
  int openat(int directory, String name, int flags, int mode);

  int mkdirat(int directory, String name, int mode);

  int unlinkat(int directory, String name, int flags);

  int renameat(int from, String name, int to, String newName);
}
