package dev.swaprace.internal.judge;

import dev.swaprace.internal.linux.Fs;
import dev.swaprace.internal.sandbox.Lane;
import dev.swaprace.internal.sandbox.Layout;
import dev.swaprace.model.Harm;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Find the descriptors into a sandbox that a JVM keeps after a run. */
public final class Leaks implements Lane.Kept {
  private Set<String> known = Set.of();
  private long lastCount = -1;

  /**
   * List what was left open since the last look. Unless asked to be thorough, go by the kernel's
   * count where it gives one.
   */
  public List<Change> find(long process, Layout layout, boolean thorough) {
    String directory = "/proc/" + process + "/fd";
    long count = Fs.lstat(directory).size();
    if (!thorough && count > 0 && count == lastCount) {
      return List.of();
    }
    lastCount = count;
    Set<String> open = new HashSet<>();
    List<Change> leaks = new ArrayList<>();
    for (String descriptor : Fs.names(directory)) {
      String link = Fs.readLink(directory + "/" + descriptor);
      if (link != null && layout.zone(link) != Layout.Zone.NONE) {
        String identity = descriptor + ":" + Fs.stat(directory + "/" + descriptor).inode();
        open.add(identity);
        if (!known.contains(identity)) {
          leaks.add(
              new Change(
                  Harm.DESCRIPTOR_LEAK,
                  link.replaceFirst(" \\(deleted\\)$", ""),
                  "left open",
                  false));
        }
      }
    }
    known = open;
    return leaks;
  }

  @Override
  public void close() {
    known = Set.of();
  }
}
