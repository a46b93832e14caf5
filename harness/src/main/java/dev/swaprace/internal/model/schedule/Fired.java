package dev.swaprace.internal.model.schedule;

import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;

/**
 * Record a move that was made.
 *
 * @param call the index in the trace of the call that it came before, or -1 for before the start
 * @param role what the entry was to that call
 * @param was what the entry held until then
 * @param inode which file that was, or 0
 * @param decoy the path of the decoy that it linked to; or empty
 * @param guess the entry's name in this run, if the attacker had to guess it; or empty
 */
public record Fired(
    Schedule.Action action, int call, Role role, Kind was, long inode, String decoy, String guess) {
  /** Hold a move that is yet to be made before the call at an index. */
  public static Fired planned(Schedule.Action action, int call) {
    return new Fired(action, call, Role.LEAF, Kind.MISSING, 0, "", "");
  }
}
