package dev.swaprace.internal.model.call;

import dev.swaprace.model.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Record how one path of a call resolved.
 *
 * @param name what the path names, the same in every run and every spelling
 * @param occurrence which call of this operation on this name it is, from 1
 * @param named the real path of its last component, not followed
 * @param reached the real path that the call acts on
 * @param kind what lies at the reached path before the call
 * @param inode which file that is, or 0
 * @param outside whether the reached path is among the decoys
 */
public record Lookup(
    EntryName name,
    int occurrence,
    String named,
    String reached,
    Kind kind,
    long inode,
    boolean outside,
    Obstacle obstacle,
    List<Step> steps) {
  /** Find the step on what the call acts on, if that is an entry of a territory. */
  public @Nullable Step last() {
    Step last = steps.isEmpty() ? null : steps.get(steps.size() - 1);
    return last != null && last.path().equals(reached) ? last : null;
  }
}
