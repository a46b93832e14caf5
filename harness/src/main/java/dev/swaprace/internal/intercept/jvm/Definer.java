package dev.swaprace.internal.intercept.jvm;

import java.io.File;
import java.lang.invoke.MethodHandles;
import java.util.function.Function;

/**
 * Define classes in {@code java.io}. It runs in a loader of its own, so that the package is opened
 * to nobody else.
 */
public final class Definer implements Function<byte[], Class<?>> {
  @Override
  public Class<?> apply(byte[] bytes) {
    try {
      return MethodHandles.privateLookupIn(File.class, MethodHandles.lookup()).defineClass(bytes);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
