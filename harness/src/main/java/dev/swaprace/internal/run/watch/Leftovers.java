package dev.swaprace.internal.run.watch;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Tree;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Keep copies of the files that a clean run makes in shared directories. */
final class Leftovers {
  private static final long MAX_BYTES = 16 << 20;

  private final Territories territories;
  private final Map<EntryName, Tree.Item> files = new HashMap<>();
  private long bytes;

  Leftovers(Territories territories) {
    this.territories = territories;
  }

  boolean wants(EntryName name, Stat stat) {
    return stat.kind() == Kind.FILE
        && territories.of(name).reach() == Reach.STICKY
        && bytes + stat.size() <= MAX_BYTES;
  }

  /** Copy a file that is wanted, in the place of any earlier copy. */
  void keep(EntryName name, Stat stat) {
    bytes += stat.size();
    byte[] content =
        Objects.requireNonNullElse(Fs.contentUnnoticed(territories.place(name)), new byte[0]);
    files.put(name, Tree.Item.file(content).withMode(stat.mode() & 0777));
  }

  Map<EntryName, Tree.Item> files() {
    return Map.copyOf(files);
  }
}
