package dev.swaprace.spi;

import java.io.IOException;
import java.util.List;

/**
 * Do one kind of thing to an entry. List an implementation in {@code
 * META-INF/services/dev.swaprace.spi.Move} and it joins the search and the fuzzer.
 */
public interface Move {
  /** Give the word that names this move in {@code --moves} and in reports. */
  String name();

  /** Say whether the search makes this move without being told to. The fuzzer makes them all. */
  default boolean byDefault() {
    return true;
  }

  /** Say whether the move changes its entry. One that does not is not bound by the reach. */
  default boolean changesEntry() {
    return true;
  }

  /** List the forms of this move that fit an opening. Each becomes one schedule. */
  List<String> variants(Opening opening);

  /** Make the move, and return false if the entry is in no state for it. */
  boolean apply(String variant, Entry entry) throws IOException;
}
