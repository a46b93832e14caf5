package dev.swaprace.internal.model.call;

import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;

/**
 * Record one entry of a territory that a call looks up.
 *
 * @param entry its name, the same in every run
 * @param path where it lies in this run
 * @param inReach whether the attacker can change it at this moment
 * @param unguessable whether its name differs from run to run and has not existed yet
 * @param maker who put it there
 */
public record Step(
    EntryName entry,
    String path,
    Role role,
    Kind kind,
    int mode,
    boolean empty,
    boolean inReach,
    boolean unguessable,
    Maker maker) {
  /** Say who put an entry there, as far as that bears on the attack. */
  public enum Maker {
    ATTACKER,
    /** The target, and it is a directory whose mode keeps the attacker out. */
    TARGET_IN_PRIVATE,
    ANYONE
  }

  public boolean isAttackers() {
    return maker == Maker.ATTACKER;
  }

  public boolean isAttackersLink() {
    return isAttackers() && kind == Kind.LINK;
  }
}
