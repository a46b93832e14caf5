package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.sandbox.Tree;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Decoy;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;

/**
 * Put the real thing where a link would stand: the target's own copy of the entry, watched as a
 * decoy is. What happens to it shows what a link there would have let through. No attacker makes
 * this move, so no option offers it.
 */
public final class WatchedCopy implements Move {
  public static final String NAME = "watched-copy";

  private final EntryChanger changer;
  private final Decoys decoys;
  private final EntryName name;

  WatchedCopy(EntryChanger changer, Decoys decoys, EntryName name) {
    this.changer = changer;
    this.decoys = decoys;
    this.name = name;
  }

  /** Stand in for a move, with what a decoy would hold. */
  public static Schedule.Action inPlaceOf(Schedule.Action move, Decoy content) {
    return new Schedule.Action(NAME, Words.of(content), move.entry(), move.before());
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> variants(Opening opening) {
    return List.of();
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    String path = entry.path().toString();
    Decoy content = Words.parse(Decoy.class, "decoy", variant);
    // A decoy's mirror may leave out what no run has come near.
    Tree copy = content == Decoy.MIRROR ? decoys.mirror(path) : decoys.contentOf(content, path);
    Tree.Item top = copy.items().get(".");
    // What comes after the entry is set aside does not count as the attacker's.
    if (top == null || !changer.replace(name, path, () -> 0)) {
      return false;
    }
    Trees.inWritable(
        Paths.parent(path),
        () -> {
          Tree.write(path, top);
          copy.writeInto(path);
          return 0;
        });
    decoys.watchInPlace(path, copy);
    return true;
  }
}
