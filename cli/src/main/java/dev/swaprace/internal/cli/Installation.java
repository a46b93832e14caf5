package dev.swaprace.internal.cli;

import dev.swaprace.internal.intercept.jvm.ClassFiles;
import java.nio.file.Path;

/** Find the files that Swaprace was installed with. */
final class Installation {
  private Installation() {}

  /** Give the directory that holds {@code bin} and {@code lib}. */
  static Path directory() {
    return ClassFiles.path(Installation.class).resolve("../..").normalize();
  }
}
