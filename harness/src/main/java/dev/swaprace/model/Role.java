package dev.swaprace.model;

/** Say what an entry is to the call that looks it up. */
public enum Role {
  LEAF,
  PARENT,
  ROOT,
  ANCESTOR,
  /** A directory that the call leaves through {@code ..}. */
  CLIMBED
}
