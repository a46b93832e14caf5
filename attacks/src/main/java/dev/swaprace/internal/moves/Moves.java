package dev.swaprace.internal.moves;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.FullEntry;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;

/** Find the moves: those built in, and those that {@code ServiceLoader} offers. */
public final class Moves {
  // The moves that scripts, the search and the probe of the root ask for by name.
  public static final String SYMLINK = "symlink";
  public static final String RESTORE = "restore";
  public static final String FAIL = "fail";
  public static final String SQUAT = "squat";
  public static final String TAMPER = "tamper";
  public static final String EXDEV = "exdev";
  public static final String TOGGLE = "toggle";
  public static final String HARDLINK = "hardlink";
  public static final String FIFO = "fifo";

  private Moves() {}

  public static Map<String, Move> all() {
    Map<String, Move> moves = new LinkedHashMap<>();
    List.of(
            new Symlink(),
            new Restore(),
            new Hardlink(),
            new Squat(),
            new Fifo(),
            new MoveOut(),
            new Tamper(),
            new Exdev(),
            new Toggle(),
            new Retype(),
            new Remove(),
            new Fail())
        .forEach(move -> moves.put(move.name(), move));
    try {
      for (Move move : ServiceLoader.load(Move.class)) {
        if (moves.putIfAbsent(move.name(), move) != null) {
          throw new UsageException(
              "Two moves are named \""
                  + move.name()
                  + "\". Rename "
                  + move.getClass().getName()
                  + ".");
        }
      }
    } catch (ServiceConfigurationError e) {
      throw new UsageException(
          "A move did not load (" + e.getMessage() + "). Check its entry in META-INF/services.", e);
    }
    return moves;
  }

  /** Pick those that the options name, or else the default ones, or for the fuzzer all. */
  public static List<Move> chosen(Map<String, Move> all, Options options, boolean fuzzing) {
    Set<String> named = new HashSet<>();
    for (String list : options.all(Option.MOVES)) {
      for (String word : list.split("[,\\s]+")) {
        if (!word.isEmpty()) {
          named.add(named(all, word).name());
        }
      }
    }
    if (options.has(Option.MOVES) && named.stream().allMatch(name -> named(all, name).restores())) {
      throw new UsageException(
          "The option moves names nothing that attacks. Add a move such as symlink.");
    }
    return all.values().stream()
        .filter(move -> named.isEmpty() ? fuzzing || move.byDefault() : named.contains(move.name()))
        .toList();
  }

  public static Move named(Map<String, Move> all, String word) {
    Move move = all.getOrDefault(word, all.get(Words.normal(word)));
    if (move == null) {
      throw Words.unknown("move", word, all.keySet());
    }
    return move;
  }

  /**
   * Say whether an opening is the last component of one of these operations, or comes before the
   * start.
   */
  static boolean leafOf(Opening opening, Operation... operations) {
    return opening.role() == Role.LEAF
        && opening.operation().map(List.of(operations)::contains).orElse(true);
  }

  static FullEntry full(Entry entry) {
    return (FullEntry) entry;
  }

  /** List the one nameless variant, if it fits. */
  static List<String> when(boolean fits) {
    return fits ? List.of("") : List.of();
  }
}
