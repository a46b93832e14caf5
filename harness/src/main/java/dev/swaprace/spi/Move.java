package dev.swaprace.spi;

import dev.swaprace.model.Kind;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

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

  /**
   * Give the kind of entry that the move leaves in the real one's place, if the search should also
   * try to put the real one back before each later call. By default it does not.
   */
  default Optional<Kind> restorableAs() {
    return Optional.empty();
  }

  /** Say whether the move undoes an earlier one. Such a move is placed by the search itself. */
  default boolean restores() {
    return false;
  }

  /** Say whether the move can also be made before the target starts. */
  default boolean plantable() {
    return true;
  }

  /**
   * Say whether most systems forbid the move, so that an assertion which it breaks is only a
   * warning.
   */
  default boolean usuallyForbidden() {
    return false;
  }

  /** Say how often the fuzzer draws this move, against 1 for most. */
  default int weight() {
    return 1;
  }

  /** Say whether a variant is the one that a finding should show, where several do its harm. */
  default boolean isPlainest(String variant) {
    return false;
  }

  /** List the variants that the fuzzer tries in the place of any other, as it shrinks a finding. */
  default List<String> simpleVariants() {
    return List.of();
  }

  /** Say what a variant takes, if that is not write access to the entry's directory. */
  default Optional<String> needs(String variant) {
    return Optional.empty();
  }

  /**
   * Word the move for a finding's timeline.
   *
   * @param entry the entry's name, as a report writes it
   * @param decoy the name of its decoy, likewise
   * @param planted whether the move came before the start
   */
  default Wording describe(String variant, String entry, String decoy, boolean planted) {
    return new Wording(name(), entry, variant);
  }

  /** Hold a line of a timeline, as in "swap", "a -&gt; &lt;outside&gt;/a" and "dangling". */
  record Wording(String verb, String subject, String detail) {}

  /** List the forms of this move that fit an opening. Each becomes one schedule. */
  List<String> variants(Opening opening);

  /** Make the move, and return false if the entry is in no state for it. */
  boolean apply(String variant, Entry entry) throws IOException;
}
