package dev.swaprace.internal.model.call;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Read the arguments of an intercepted function or system call. */
public interface Arguments {
  long number(int index);

  /** Read a path, or return null if the argument holds none. */
  @Nullable String path(int index);

  /** Read the bytes that an argument points to. There may be fewer than asked for. */
  ByteBuffer struct(int index, int length);
}
