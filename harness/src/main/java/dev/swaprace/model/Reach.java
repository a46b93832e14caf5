package dev.swaprace.model;

/** Say which entries the attacker can change, from the fewest to the most. */
public enum Reach {
  /** Only a free name directly in the root, as in {@code /tmp}, and what the attacker put there. */
  STICKY,
  /** Any entry below the root. */
  CONTENTS,
  /** Also the root, which takes write access to its parent. */
  ROOT,
  /** Also a directory above the root. */
  ANCESTORS
}
