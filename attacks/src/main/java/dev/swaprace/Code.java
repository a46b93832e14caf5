package dev.swaprace;

/** Hold code that may throw anything. */
@FunctionalInterface
public interface Code {
  void run() throws Throwable;
}
