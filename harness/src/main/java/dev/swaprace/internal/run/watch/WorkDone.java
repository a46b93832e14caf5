package dev.swaprace.internal.run.watch;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Work;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Work out what a clean run achieved, from the territories before and after it. New names in a
 * shared directory are left out, since the fix there is to choose others.
 */
record WorkDone(
    Territories territories,
    Map<EntryName, Stat> before,
    Map<EntryName, Stat> after,
    Inotify.Events events) {
  Work of(List<Call> trace, boolean changed) {
    List<EntryName> deletes = new ArrayList<>();
    List<EntryName> writes = new ArrayList<>();
    List<EntryName> creates = new ArrayList<>();
    List<EntryName> alters = new ArrayList<>();
    List<EntryName> reads = new ArrayList<>();
    Set<EntryName> fetched = new HashSet<>();
    for (Call call : trace) {
      if ((call.fetches() && !call.request().destructive())
          || call.operation() == Operation.CONNECT) {
        fetched.add(territories.name(call.subject().reached()));
      }
    }
    before.forEach(
        (name, was) -> {
          Stat is = after.get(name);
          String path = territories.place(name);
          if (is == null) {
            if (!name.isInside() || after.containsKey(name.parent())) {
              deletes.add(name);
            }
            return;
          }
          if (isWritten(was, is, path)) {
            (is.kind() == Kind.FILE && is.size() > 0 ? writes : creates).add(name);
          } else if (was.mode() != is.mode()
              || (!is.isDirectory() && events.saw(path, Inotify.ATTRIB))) {
            alters.add(name);
          }
          if (fetched.contains(name) || events.saw(path, Inotify.ACCESS)) {
            reads.add(name);
          }
        });
    after.forEach(
        (name, is) -> {
          if (!before.containsKey(name) && territories.of(name).reach() != Reach.STICKY) {
            (is.kind() == Kind.FILE && is.size() > 0 ? writes : creates).add(name);
          }
        });
    return new Work(deletes, writes, creates, alters, reads, changed || !writes.isEmpty());
  }

  /** A file system may give a new file the number of the one that it replaces. */
  private boolean isWritten(Stat was, Stat is, String path) {
    return was.kind() != is.kind()
        || (!is.isDirectory()
            && (was.inode() != is.inode()
                || was.size() != is.size()
                || events.saw(path, Inotify.MODIFY | Inotify.ARRIVED)));
  }
}
