package dev.swaprace.internal.cli;

import dev.swaprace.internal.intercept.jvm.ClassFiles;
import java.net.URISyntaxException;
import java.nio.file.Path;

/** Find the files that Swaprace was installed with. */
final class Installation {
  private Installation() {}

  /** Give the directory that holds {@code bin} and {@code lib}. */
  static Path directory() {
    try {
      return Path.of(ClassFiles.location(Installation.class).toURI()).resolve("../..").normalize();
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
