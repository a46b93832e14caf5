package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.options.AttackerUser;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;

/**
 * Hold a directory that the attacker can change, with its reach.
 *
 * @param top its name as an entry
 */
public record Territory(EntryName top, Ground ground, AttackerUser attacker) {
  /** Give its real path in this run. */
  public String directory() {
    return ground.directory();
  }

  public Reach reach() {
    return ground.reach();
  }

  /** Say whether its directory also holds entries that are not its own. */
  public boolean isPartial() {
    return ground.holds() != null;
  }

  public boolean hasOtherUser() {
    return attacker == AttackerUser.OTHER_USER;
  }

  /** Give the name under which an area of decoys or of set-aside entries holds its copy. */
  String folder() {
    return top.isRoot() ? "root" : top.inFull();
  }

  /** Decide for one entry, as the territory is before anyone has acted in it. */
  boolean includes(EntryName entry, Kind kind) {
    if (!entry.isInside()) {
      return reach().compareTo(entry.isAncestor() ? Reach.ANCESTORS : Reach.ROOT) >= 0;
    }
    return reach() != Reach.STICKY || (kind == Kind.MISSING && entry.parent().isTop());
  }
}
