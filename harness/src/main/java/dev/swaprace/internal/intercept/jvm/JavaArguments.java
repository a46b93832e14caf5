package dev.swaprace.internal.intercept.jvm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.swaprace.internal.model.call.Arguments;
import dev.swaprace.internal.system.text.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Read the arguments of a hooked Java method. The receiver, or null, comes after them. */
final class JavaArguments implements Arguments {
  private static final Charset FILE_NAMES =
      Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));

  private static final int UP_TO_NUL = -1;

  private final @Nullable Object[] values;
  private final boolean fromJnr;

  JavaArguments(@Nullable Object[] values, boolean fromJnr) {
    this.values = values;
    this.fromJnr = fromJnr;
  }

  private @Nullable Object get(int index) {
    int last = values.length - 2;
    if (last >= 0 && index >= last && values[last] instanceof Object[] variadic) {
      return index - last < variadic.length ? variadic[index - last] : null;
    }
    return index <= last ? values[index] : null;
  }

  @Override
  public long number(int index) {
    Object value = get(index);
    if (value instanceof Number number) {
      return number.longValue();
    }
    if (value instanceof Boolean on) {
      return on ? 1 : 0;
    }
    if (value instanceof Collection<?> flags) {
      return flags.stream().mapToLong(JavaArguments::constant).reduce(0, (a, b) -> a | b);
    }
    return value instanceof Enum<?> ? constant(value) : 0;
  }

  /** Find the last argument that C gets as a pointer to memory which it may fill. */
  @Nullable Object lastPointer() {
    for (int index = 6; index >= 0; index--) {
      Object value = get(index);
      if (value != null
          && !(value instanceof Number
              || value instanceof CharSequence
              || value instanceof Enum<?>)) {
        return value;
      }
    }
    return null;
  }

  private static long constant(Object value) {
    return ((Number) invoke(value, "intValue")).longValue();
  }

  @Override
  public @Nullable String path(int index) {
    Object value = get(index);
    if (value == null) {
      return null;
    }
    byte[] bytes = bytes(value);
    int length = 0;
    while (length < bytes.length && bytes[length] != 0) {
      length++;
    }
    return Bytes.decode(bytes, 0, length);
  }

  private byte[] bytes(Object value) {
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(buffer.position(), bytes);
      return bytes;
    }
    if (value instanceof CharSequence || value instanceof File || value instanceof Path) {
      String text = value instanceof File file ? file.getPath() : value.toString();
      return text.getBytes(fromJnr ? Charset.defaultCharset() : FILE_NAMES);
    }
    byte[] bytes = pointedAt(value, UP_TO_NUL);
    if (bytes == null) {
      throw new IllegalArgumentException("a path of type " + value.getClass().getName());
    }
    return bytes;
  }

  /** Copy the memory behind a value, if it is a {@code Pointer} of any copy of JNR. */
  private static byte @Nullable [] pointedAt(Object value, int length) {
    try {
      Class<?> pointer = Class.forName("jnr.ffi.Pointer", false, value.getClass().getClassLoader());
      if (!pointer.isInstance(value)) {
        return null;
      }
      if ((boolean) pointer.getMethod("isDirect").invoke(value)
          && (long) pointer.getMethod("address").invoke(value) == 0) {
        return new byte[0];
      }
      long size = (long) pointer.getMethod("size").invoke(value);
      Method getByte = pointer.getMethod("getByte", long.class);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      for (long at = 0; at < size && at != length; at++) {
        byte next = (byte) getByte.invoke(value, at);
        if (next == 0 && length == UP_TO_NUL) {
          break;
        }
        bytes.write(next);
      }
      return bytes.toByteArray();
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  @Override
  public ByteBuffer struct(int index, int length) {
    Object value = get(index);
    byte[] bytes =
        value instanceof byte[] || value instanceof ByteBuffer
            ? bytes(value)
            : requireNonNullElse(value == null ? null : pointedAt(value, length), new byte[0]);
    return ByteBuffer.wrap(bytes, 0, Math.min(length, bytes.length)).order(ByteOrder.nativeOrder());
  }

  /** Set the errno that the caller's own copy of JNR will report. */
  void setJnrErrno(int errno) {
    try {
      ClassLoader loader = requireNonNull(values[values.length - 1]).getClass().getClassLoader();
      Class<?> lastError = Class.forName("com.kenai.jffi.LastError", true, loader);
      lastError
          .getMethod("set", int.class)
          .invoke(lastError.getMethod("getInstance").invoke(null), errno);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("an errno that cannot be set", e);
    }
  }

  private static Object invoke(Object receiver, String method) {
    try {
      return receiver.getClass().getMethod(method).invoke(receiver);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("flags of type " + receiver.getClass().getName(), e);
    }
  }
}
