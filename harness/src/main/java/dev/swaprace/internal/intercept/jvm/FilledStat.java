package dev.swaprace.internal.intercept.jvm;

import dev.swaprace.internal.system.linux.StatBuffer;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Change the owner in what a {@code stat} through JNR has just filled.
 *
 * @param buffer an array, a {@code ByteBuffer}, JNR's {@code Pointer} or {@code Struct}, or an
 *     object that wraps a {@code Pointer}, perhaps from another class loader
 */
record FilledStat(StatBuffer kind, Object buffer) {
  /** Say whether a C function of this name fills one. */
  static boolean isFilledBy(String function) {
    return function.matches("([lf]?stat|fstatat|__[lf]?xstat|__fxstatat)(64)?|statx");
  }

  /** Find the one that a call is about to fill, if it fills any. */
  static @Nullable FilledStat of(String hook, JavaArguments arguments) {
    String function = Hooks.method(hook);
    StatBuffer kind =
        hook.equals(Hooks.SYSCALL)
            ? StatBuffer.filledBy(arguments.number(0))
            : function.equals("statx")
                ? StatBuffer.STATX
                : isFilledBy(function) ? StatBuffer.STAT : null;
    Object buffer = kind == null ? null : arguments.lastPointer();
    return kind == null || buffer == null ? null : new FilledStat(kind, buffer);
  }

  void show(JvmListener listener) throws ReflectiveOperationException {
    if (buffer instanceof byte[] bytes) {
      change(ByteBuffer.wrap(bytes), listener);
    } else if (buffer instanceof ByteBuffer bytes) {
      change(bytes.slice(), listener);
    } else {
      ClassLoader loader = buffer.getClass().getClassLoader();
      Class<?> pointer = Class.forName("jnr.ffi.Pointer", false, loader);
      Class<?> struct = Class.forName("jnr.ffi.Struct", false, loader);
      Object memory =
          pointer.isInstance(buffer)
              ? buffer
              : struct.isInstance(buffer)
                  ? struct.getMethod("getMemory", struct).invoke(null, buffer)
                  : wrapped(pointer);
      Class<?>[] range = {long.class, byte[].class, int.class, int.class};
      byte[] copy = new byte[kind.size];
      pointer.getMethod("get", range).invoke(memory, 0L, copy, 0, copy.length);
      if (change(ByteBuffer.wrap(copy), listener)) {
        pointer.getMethod("put", range).invoke(memory, 0L, copy, 0, copy.length);
      }
    }
  }

  private Object wrapped(Class<?> pointer) throws ReflectiveOperationException {
    for (Class<?> type = buffer.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getType() == pointer && field.trySetAccessible()) {
          return field.get(buffer);
        }
      }
    }
    throw new NoSuchFieldException(pointer.getName());
  }

  private boolean change(ByteBuffer filled, JvmListener listener) {
    filled.order(ByteOrder.nativeOrder());
    boolean others = listener.isOtherUsers(kind.device(filled), kind.inode(filled));
    if (others) {
      kind.giveToOtherUser(filled);
    }
    return others;
  }
}
