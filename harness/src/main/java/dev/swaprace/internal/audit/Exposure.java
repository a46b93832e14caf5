package dev.swaprace.internal.audit;

/**
 * Name the directory above a path that other users can write to, if there is one.
 *
 * @param directory for {@code STICKY}, the name in it that is free
 */
public record Exposure(Level level, String directory) {
  public static final Exposure PRIVATE = new Exposure(Level.PRIVATE, "");

  /** Rank how much others can do, the most first. */
  public enum Level {
    WRITABLE,
    STICKY,
    /** Its mode lets others write, but a directory above keeps them out. */
    SHIELDED,
    PRIVATE
  }

  /** Say what an attacker needs. */
  String needs() {
    return switch (level) {
      case WRITABLE -> "write access to " + directory + ", which other users have";
      case STICKY -> "to take the name " + directory + " first, which other users can";
      case SHIELDED ->
          "write access to "
              + directory
              + ", which its mode gives to other users, but a directory above keeps them out";
      case PRIVATE ->
          "write access to a directory on the path, which no other user had in this run";
    };
  }

  int rank() {
    return switch (level) {
      case WRITABLE -> 1;
      case STICKY -> 2;
      case SHIELDED -> 3;
      case PRIVATE -> 4;
    };
  }

  Exposure worse(Exposure other) {
    return other.level.compareTo(level) < 0 ? other : this;
  }
}
