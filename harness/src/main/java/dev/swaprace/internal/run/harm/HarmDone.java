package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Site;
import org.jspecify.annotations.Nullable;

/**
 * Record one harm that one run did, with the call that did it.
 *
 * @param entry what stands for the damaged file; none for an assertion
 * @param effect the harm in words, as in "deleted &lt;outside&gt;/a"
 * @param call the call's index in the trace, or -1
 */
public record HarmDone(
    HarmKind kind, @Nullable EntryName entry, String effect, int call, Site site) {
  /** Say whether it hit a decoy that a move put in the way, and not what hostile input aimed at. */
  public boolean wasRedirected() {
    return kind.hitsDecoy()
        && !kind.comesOfInput()
        && entry != null
        && !EntryName.OUTSIDE.holds(entry);
  }
}
