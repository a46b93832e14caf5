package dev.swaprace.internal.model.options;

/** Say whose the entries are that the attacker makes. */
public enum AttackerUser {
  SAME_USER,
  OTHER_USER
}
