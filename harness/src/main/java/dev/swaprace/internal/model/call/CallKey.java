package dev.swaprace.internal.model.call;

import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Operation;

/**
 * Name a call in a way that holds from run to run, whichever thread makes it.
 *
 * @param occurrence which call of this operation on this name, from 1; or 0, in a scripted swap,
 *     for the first one after the previous move, and then the name may be a glob
 */
public record CallKey(Operation operation, EntryName name, int occurrence) {
  public String label() {
    return Words.of(operation) + " " + name.label() + (occurrence > 1 ? " #" + occurrence : "");
  }
}
