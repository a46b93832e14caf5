package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.system.linux.Fs;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Find the descriptors into a sandbox that a JVM keeps after a run. */
public final class OpenDescriptors {
  private long owner;
  private Set<String> known = Set.of();
  private long lastCount = -1;

  OpenDescriptors() {}

  /**
   * List the paths that were left open since the last look. Unless asked to be thorough, go by the
   * kernel's count where it gives one.
   */
  public List<String> findNew(long process, Territories territories, boolean thorough) {
    String directory = "/proc/" + process + "/fd";
    long count = Fs.lstat(directory).size();
    if (process == owner && !thorough && count > 0 && count == lastCount) {
      return List.of();
    }
    Set<String> open = new HashSet<>();
    List<String> fresh = new ArrayList<>();
    for (String descriptor : Fs.names(directory)) {
      String link = Fs.readLink(directory + "/" + descriptor);
      if (link != null && territories.zone(link) != Territories.Zone.NONE) {
        String identity = descriptor + ":" + Fs.stat(directory + "/" + descriptor).inode();
        open.add(identity);
        if (process != owner || !known.contains(identity)) {
          fresh.add(link.replaceFirst(" \\(deleted\\)$", ""));
        }
      }
    }
    owner = process;
    known = open;
    lastCount = count;
    return fresh;
  }
}
