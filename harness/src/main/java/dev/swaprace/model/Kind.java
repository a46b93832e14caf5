package dev.swaprace.model;

/** Say what an entry holds. */
public enum Kind {
  MISSING,
  FILE,
  DIRECTORY,
  LINK,
  FIFO,
  OTHER
}
