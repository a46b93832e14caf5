package dev.swaprace.internal.run;

import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Text;
import org.jspecify.annotations.Nullable;

/** Put a failure of Swaprace's own into words. */
public final class Trouble {
  private Trouble() {}

  /** Say whether a run that throws this was kept from showing what the target does. */
  static boolean is(@Nullable Throwable thrown) {
    return thrown instanceof SystemException || thrown instanceof OutOfMemoryError;
  }

  /** Give the cause and the remedy. */
  public static String describe(Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      return "The JVM ran out of memory ("
          + failure.getMessage()
          + "), with a heap of "
          + (Runtime.getRuntime().maxMemory() >> 20)
          + " MiB. Give it more with -Xmx, in SWAPRACE_OPTS or the test JVM's flags; or use a"
          + " smaller fixture or fewer --jobs.";
    }
    return failure instanceof SystemException
        ? String.valueOf(failure.getMessage())
        : "Swaprace could not go on ("
            + Text.summary(failure)
            + "). Check any move of your own; otherwise please report this.";
  }
}
