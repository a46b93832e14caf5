package dev.swaprace;

/** Size a test: a slice of its cases for CI, and all of them for {@code benchmarks/run tests}. */
public final class Bulk {
  private Bulk() {}

  public static <T> T or(T slice, T all) {
    return Boolean.getBoolean("bulk") ? all : slice;
  }
}
