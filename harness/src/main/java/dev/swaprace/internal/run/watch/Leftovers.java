package dev.swaprace.internal.run.watch;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.run.sandbox.Fixture;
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
  private final Territories territories;
  private final Map<EntryName, Tree.Item> files = new HashMap<>();
  private long bytes;

  Leftovers(Territories territories) {
    this.territories = territories;
  }

  boolean wants(EntryName name, Stat stat) {
    return stat.kind() == Kind.FILE && territories.of(name).reach() == Reach.STICKY;
  }

  /**
   * Copy a file that is wanted, in the place of any earlier copy. One for which there is no room is
   * listed as missing.
   */
  void keep(EntryName name, Stat stat) {
    Tree.Item earlier = files.put(name, new Tree.Item(Kind.MISSING, 0, new byte[0], 0));
    bytes -= earlier == null ? 0 : earlier.content().length;
    if (bytes + stat.size() > Fixture.MAX_BYTES) {
      return;
    }
    byte[] content =
        Objects.requireNonNullElse(Fs.contentUnnoticed(territories.place(name)), new byte[0]);
    bytes += content.length;
    files.put(name, Tree.Item.file(content).withMode(stat.mode() & 0777));
  }

  Map<EntryName, Tree.Item> files() {
    return Map.copyOf(files);
  }
}
