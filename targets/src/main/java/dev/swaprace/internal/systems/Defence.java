package dev.swaprace.internal.systems;

import java.util.EnumSet;
import java.util.Set;

/** Name what a fixed version relies on, so that a test can take each away. */
public enum Defence {
  /** Children are named from a held descriptor, not by path. */
  PIN,
  NOFOLLOW,
  EXCL,
  NONBLOCK;

  public static Set<Defence> all() {
    return EnumSet.allOf(Defence.class);
  }

  public static Set<Defence> without(Defence dropped) {
    return EnumSet.complementOf(EnumSet.of(dropped));
  }
}
