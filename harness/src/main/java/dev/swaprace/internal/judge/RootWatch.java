package dev.swaprace.internal.judge;

import dev.swaprace.internal.call.Call;
import dev.swaprace.internal.call.Flag;
import dev.swaprace.internal.call.Lookup;
import dev.swaprace.internal.linux.Inotify;
import dev.swaprace.internal.linux.Stat;
import dev.swaprace.internal.sandbox.Layout;
import dev.swaprace.internal.sandbox.Trees;
import dev.swaprace.internal.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Notice what happens in the root during a clean run with no intercepted call to explain it. */
public final class RootWatch {
  private static final int CHANGES = Inotify.ARRIVED | Inotify.GONE | Inotify.ATTRIB;

  private final Layout layout;
  private final Inotify inotify;
  private final Map<String, Stat> before;
  private boolean changed;

  public RootWatch(Layout layout, Inotify inotify) {
    this.layout = layout;
    this.inotify = inotify;
    before = survey();
    before.forEach(
        (name, stat) -> {
          if (stat.isDirectory()) {
            inotify.watch(Paths.join(layout.root(), name), Inotify.OPEN | CHANGES);
          }
        });
  }

  private Map<String, Stat> survey() {
    return Trees.survey(layout.root(), Integer.MAX_VALUE);
  }

  /** Give the root as it was before the run. */
  public Map<String, Stat> before() {
    return before;
  }

  /**
   * Say whether the run changed anything in the root, even for a moment. Call {@link #end} first.
   */
  public boolean changed() {
    return changed;
  }

  /** End the watch, and say why the trace may not be whole. */
  public @Nullable String end(List<Call> trace) {
    Inotify.Events events = inotify.take();
    Map<String, Stat> after = survey();
    Stat was = before.getOrDefault(".", Stat.MISSING);
    Stat is = after.getOrDefault(".", Stat.MISSING);
    changed =
        !after.keySet().equals(before.keySet())
            || was.inode() != is.inode()
            || was.changed() != is.changed()
            || events.masks().values().stream().anyMatch(mask -> (mask & CHANGES) != 0);
    String name = unexplained(trace, events, after);
    return name != null
        ? Paths.join("<root>", name)
            + " was opened or changed with no intercepted call to explain it, so native code or"
            + " another process is at work unseen. Run the whole program as a command."
        : events.lost() ? Inotify.OVERFLOWED : null;
  }

  /** Name an entry that was opened or changed behind the interceptor's back. */
  private @Nullable String unexplained(
      List<Call> trace, Inotify.Events events, Map<String, Stat> after) {
    Set<String> opened = new HashSet<>();
    Set<String> altered = new HashSet<>();
    Set<String> renamed = new HashSet<>();
    for (Call call : trace) {
      for (Lookup lookup : call.lookups()) {
        String name = layout.name(lookup.reached());
        if (call.operation() == Operation.OPEN || call.operation() == Operation.EXEC) {
          opened.add(name);
        }
        if (call.request().destructive()) {
          altered.add(name);
        }
        if (call.operation() == Operation.RENAME || call.request().flags().contains(Flag.TMPFILE)) {
          renamed.add(name);
        }
      }
    }
    Set<Long> inodes = new HashSet<>();
    for (String name : altered) {
      inodes.add(after.getOrDefault(name, before.getOrDefault(name, Stat.MISSING)).inode());
    }
    Set<String> names = new TreeSet<>(before.keySet());
    names.addAll(after.keySet());
    events.masks().keySet().forEach(path -> names.add(layout.name(path)));
    for (String name : names) {
      Stat was = before.getOrDefault(name, Stat.MISSING);
      Stat is = after.getOrDefault(name, Stat.MISSING);
      String path = Paths.join(layout.root(), name);
      boolean replaced =
          was.inode() != is.inode() || events.saw(path, Inotify.ARRIVED | Inotify.GONE);
      boolean written =
          is.kind() == Kind.FILE && was.size() != is.size() && !inodes.contains(is.inode());
      boolean handled =
          was.mode() != is.mode() ? !inodes.contains(is.inode()) : events.saw(path, Inotify.OPEN);
      if (!altered.contains(name)
          && (replaced || written || (handled && !opened.contains(name)))
          && !below(name, renamed)) {
        return name;
      }
    }
    return null;
  }

  private static boolean below(String name, Set<String> directories) {
    for (String at = name; !at.equals("."); at = Paths.parent(at)) {
      if (directories.contains(Paths.parent(at))) {
        return true;
      }
    }
    return false;
  }
}
