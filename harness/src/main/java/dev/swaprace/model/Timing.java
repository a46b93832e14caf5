package dev.swaprace.model;

/** Say whether the attacker must act while the target runs. */
public enum Timing {
  /** The move does the harm even when it is made before the target starts. */
  PLANTED,
  /** The move must land between two calls. */
  RACE
}
