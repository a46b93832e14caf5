package dev.swaprace.internal.system.linux;

import com.kenai.jffi.CallContext;
import com.kenai.jffi.CallingConvention;
import com.kenai.jffi.HeapInvocationBuffer;
import com.kenai.jffi.Invoker;
import com.kenai.jffi.LastError;
import com.kenai.jffi.Library;
import com.kenai.jffi.MemoryIO;
import com.kenai.jffi.Type;
import dev.swaprace.internal.system.text.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;

/**
 * Call C functions whose arguments are all words. This is JNR's lowest layer: it generates no
 * classes, so it loads in a few milliseconds and is safe on a thread that carries a filter.
 */
public final class Native {
  private static final Invoker INVOKER = Invoker.getInstance();
  private static final LastError ERRNO = LastError.getInstance();
  private static final CallContext WORDS =
      CallContext.getCallContext(
          Type.SINT64,
          Collections.nCopies(6, Type.SINT64).toArray(new Type[0]),
          CallingConvention.DEFAULT,
          true);
  private static final long SYSCALL = function("syscall");

  private Native() {}

  /** Find a function of the C library, or return 0. */
  public static long function(String name) {
    return Library.getDefault().getSymbolAddress(name);
  }

  public static long call(long function, long a, long b, long c, long d, long e, long f) {
    return INVOKER.invokeN6(WORDS, function, a, b, c, d, e, f);
  }

  /** Call a function that takes more than six words. */
  public static long call(long function, long[] arguments) {
    CallContext context =
        CallContext.getCallContext(
            Type.SINT64,
            Collections.nCopies(arguments.length, Type.SINT64).toArray(new Type[0]),
            CallingConvention.DEFAULT,
            false);
    HeapInvocationBuffer buffer = new HeapInvocationBuffer(context);
    Arrays.stream(arguments).forEach(buffer::putLong);
    return INVOKER.invokeLong(context, function, buffer);
  }

  /** Read a word of this process's memory. */
  public static long word(long address) {
    return MemoryIO.getInstance().getLong(address);
  }

  /** Read a C string of this process's. A null pointer gives an empty one. */
  public static String string(long address) {
    return address == 0
        ? ""
        : Bytes.decode(MemoryIO.getInstance().getZeroTerminatedByteArray(address));
  }

  /** Make a system call, and return its result or the negated errno. */
  public static long syscall(int number, long a, long b, long c, long d, long e) {
    return orErrno(call(SYSCALL, number, a, b, c, d, e));
  }

  public static long orErrno(long result) {
    return result == -1 ? -ERRNO.get() : result;
  }

  /** Read the errno that JNR keeps for this thread, which a target that uses JNR shares. */
  public static int errno() {
    return ERRNO.get();
  }

  public static void errno(int value) {
    ERRNO.set(value);
  }

  static long address(ByteBuffer direct) {
    return MemoryIO.getInstance().getDirectBufferAddress(direct);
  }
}
