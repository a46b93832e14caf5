package dev.swaprace;

import dev.swaprace.internal.run.Ending;
import java.util.Optional;

/** Say how the target ended. Under attack a refusal is as good an ending as a success. */
public final class Outcome {
  private final Ending ending;

  Outcome(Ending ending) {
    this.ending = ending;
  }

  public boolean succeeded() {
    return ending.succeeded();
  }

  public boolean timedOut() {
    return ending.status() == Ending.Status.TIMED_OUT;
  }

  /** Give what a lambda threw. */
  public Optional<Throwable> thrown() {
    return Optional.ofNullable(ending.thrown());
  }

  /** Give a command's exit code. For a lambda it is 0, or 1 if it threw. */
  public int exitCode() {
    return ending.exitCode();
  }

  /** Give the last 64 KiB that a command printed, both streams together. */
  public String output() {
    return ending.output();
  }

  @Override
  public String toString() {
    return ending.detail();
  }
}
