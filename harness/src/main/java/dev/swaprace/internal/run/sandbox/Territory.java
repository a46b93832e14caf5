package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;

/**
 * Hold a directory that the attacker can change, with its reach.
 *
 * @param top its name as an entry
 * @param directory its real path in this run
 */
public record Territory(EntryName top, String directory, Reach reach) {
  /** Give the name under which an area of decoys or of set-aside entries holds its copy. */
  String folder() {
    return top.isRoot() ? "root" : top.inFull();
  }

  /** Decide for one entry, given whether the attacker made it or a directory above it. */
  boolean includes(EntryName entry, Kind kind, boolean attackers) {
    if (!entry.isInside()) {
      return reach.compareTo(entry.isAncestor() ? Reach.ANCESTORS : Reach.ROOT) >= 0;
    }
    return reach != Reach.STICKY || attackers || (kind == Kind.MISSING && entry.parent().isTop());
  }
}
