package dev.swaprace.internal.intercept.jvm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;

/** Find Swaprace's own classes on disk. */
public final class ClassFiles {
  private ClassFiles() {}

  public static byte[] read(Class<?> type) throws IOException {
    try (InputStream in = type.getResourceAsStream(type.getSimpleName() + ".class")) {
      return requireNonNull(in, type.getName()).readAllBytes();
    }
  }

  /** Give the path of the jar or directory that a class came from. */
  public static Path path(Class<?> type) {
    return Path.of(URI.create(location(type).toString()));
  }

  /** Give the same as a URL. */
  public static URL location(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
