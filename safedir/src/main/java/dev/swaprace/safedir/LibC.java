package dev.swaprace.safedir;

import jnr.ffi.Pointer;
import jnr.ffi.annotations.In;
import jnr.ffi.annotations.Out;
import org.jspecify.annotations.Nullable;

/** Declare the C functions that the JDK lacks. It is public only because JNR must implement it. */
public interface LibC {
  int openat(int directory, @In byte[] name, int flags, int mode);

  int mkdirat(int directory, @In byte[] name, int mode);

  int unlinkat(int directory, @In byte[] name, int flags);

  int renameat(int from, @In byte[] name, int to, @In byte[] newName);

  int statx(int directory, @In byte[] name, int flags, int mask, @Out byte[] result);

  long read(int descriptor, @Out byte[] buffer, long length);

  long write(int descriptor, @In byte[] buffer, long length);

  int fsync(int descriptor);

  int close(int descriptor);

  @Nullable Pointer fdopendir(int descriptor);

  @Nullable Pointer readdir(Pointer stream);

  int closedir(Pointer stream);

  String strerror(int errno);
}
