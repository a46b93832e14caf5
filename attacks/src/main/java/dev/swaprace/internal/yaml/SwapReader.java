package dev.swaprace.internal.yaml;

import dev.swaprace.Swap;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Read the scripted swaps of a scenario file. */
final class SwapReader {
  private static final List<String> KEYS =
      List.of("entry", "move", "to", "errno", "before", "occurrence", "restore-before");
  private static final Map<String, String> SYNONYMS = Map.of("lstat", "stat", "opendir", "open");

  private record Trigger(Operation operation, String name) {}

  private SwapReader() {}

  static @Nullable Swap read(Value list) {
    Swap all = null;
    for (Value item : list.items()) {
      Swap before = all;
      all = item.check(() -> before == null ? one(item) : before.then(one(item)));
    }
    return all;
  }

  private static Swap one(Value item) {
    Map<String, Value> keys = item.keys(KEYS);
    Value moveName = keys.get("move");
    String move =
        moveName == null
            ? Moves.SYMLINK
            : moveName.check(() -> Moves.named(Moves.all(), moveName.text()).name());
    Value entry = keys.get("entry");
    Value errno = keys.get("errno");
    Value to = keys.get("to");
    Value before = keys.get("before");
    boolean fails = move.equals(Moves.FAIL);
    if (fails != (errno != null) || (fails ? before == null : entry == null)) {
      throw item.mistake(
          "A swap needs an entry (\".\" for the root). The move fail needs errno and before"
              + " instead.");
    }
    String variant =
        errno != null
            ? errno.check(() -> Words.of(Errno.named(errno.text())))
            : to == null
                ? ""
                : move.equals(Moves.SYMLINK)
                    ? to.check(() -> Words.of(Words.parse(Decoy.class, "decoy", to.text())))
                    : to.text();
    Swap swap = Swap.move(move, variant, entry == null ? "." : entry.text());
    Value occurrence = keys.get("occurrence");
    if (occurrence != null && (before == null || !occurrence.text().matches("\\d{1,6}"))) {
      throw occurrence.mistake("An occurrence is a number from 1, and goes with before.");
    }
    if (before != null && before.text().strip().equalsIgnoreCase("start")) {
      swap = swap.beforeStart();
    } else if (before != null) {
      Trigger trigger = trigger(before);
      swap =
          occurrence == null
              ? swap.before(trigger.operation(), trigger.name())
              : swap.before(
                  trigger.operation(), trigger.name(), Integer.parseInt(occurrence.text()));
    }
    Value restore = keys.get("restore-before");
    return restore == null
        ? swap
        : swap.restoreBefore(trigger(restore).operation(), trigger(restore).name());
  }

  private static Trigger trigger(Value value) {
    String[] words = value.text().strip().split("\\s+", 2);
    if (words.length < 2) {
      throw value.mistake("Name an operation and an entry, as in \"mkdir a\"; or \"start\".");
    }
    return value.check(
        () ->
            new Trigger(
                Words.parse(
                    Operation.class,
                    "operation",
                    SYNONYMS.getOrDefault(Words.normal(words[0]), words[0])),
                words[1]));
  }
}
