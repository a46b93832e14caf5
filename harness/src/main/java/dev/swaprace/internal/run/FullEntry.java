package dev.swaprace.internal.run;

import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.model.Kind;
import dev.swaprace.spi.Entry;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Offer the built-in moves what the public {@link Entry} does not. */
public interface FullEntry extends Entry {
  boolean linkTo(Recipe recipe);

  /**
   * Link it to the very files that an earlier link led to: its own latest one, or else the latest
   * of any entry above or below it.
   */
  boolean linkAgain();

  /** Set it aside and link to it there, so that only its path has changed. */
  boolean linkToItself();

  boolean squat(Kind kind, int mode);

  /** Take a free name with a copy of the file that the clean run left there. */
  boolean squatAsLeftover();

  /** Link it to a copy of itself, in a new directory beside it. Nothing leaves the territory. */
  boolean linkInside();

  /** Put a file into a directory. */
  boolean fill();

  /** Replace a directory by a copy that is the attacker's. */
  boolean takeOver();

  /** Replace a file by one of the same mode and age, with other content. */
  boolean tamper(UnaryOperator<byte[]> change);

  /** Give the content that the scenario supplies for it, if it does. */
  byte @Nullable [] supplied();
}
