package dev.swaprace.internal.model.note;

/** Name the limits that keep a search from trying a schedule. */
public enum Limit {
  FITS("a decoy that is changed to suit more than 3 calls"),
  MOVES("making or removing a name after three other moves, or a new attack after four"),
  MOVES_ON_ENTRY("more than 5 moves on one entry, or 6 in all"),
  KNOWN_HARM("further moves on an entry through which one move already does harm");

  /** What follows "schedules with" in a note. */
  public final String words;

  Limit(String words) {
    this.words = words;
  }
}
