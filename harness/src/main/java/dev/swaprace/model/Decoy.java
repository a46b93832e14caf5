package dev.swaprace.model;

/** Say what a swapped-in link leads to. */
public enum Decoy {
  /** A copy of what the entry held, with the same names and bytes. */
  MIRROR,
  /** An empty directory. */
  EMPTY,
  /** A small file. */
  FILE,
  /** A name that does not exist. */
  DANGLING,
  /** A mirror, overlaid with the content that the scenario supplies. */
  SUPPLIED,
  /** A mirror whose empty files have content, since a read of nothing leaves no trace. */
  FILLED
}
