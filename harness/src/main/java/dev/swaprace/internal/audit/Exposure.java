package dev.swaprace.internal.audit;

/** Name the directory above a path that other users can write to, if there is one. */
public record Exposure(Level level, String directory) {
  public static final Exposure PRIVATE = new Exposure(Level.PRIVATE, "");

  /** Rank how much others can do, the most first. */
  public enum Level {
    WRITABLE,
    STICKY,
    PRIVATE
  }

  /** Say what an attacker needs. */
  String needs() {
    return switch (level) {
      case WRITABLE -> "write access to " + directory + ", which other users have";
      case STICKY -> "a free name in " + directory + ", which other users can take";
      case PRIVATE ->
          "write access to a directory on the path, which no other user had in this run";
    };
  }

  int rank() {
    return switch (level) {
      case WRITABLE -> 1;
      case STICKY -> 2;
      case PRIVATE -> 3;
    };
  }

  Exposure worse(Exposure other) {
    return other.level.compareTo(level) < 0 ? other : this;
  }
}
