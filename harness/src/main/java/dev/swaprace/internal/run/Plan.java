package dev.swaprace.internal.run;

import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.spi.Move;
import java.util.List;
import java.util.Map;

/**
 * Say what one run is to do.
 *
 * @param known the names that are not random
 * @param harms the kinds of harm to look for
 * @param scripted whether the user chose the moves, which the reach then does not bound
 * @param watchInput whether to learn if the target reads its standard input
 */
public record Plan(
    Schedule schedule,
    Purpose purpose,
    Names.Known known,
    Map<String, Move> moves,
    List<HarmKind> harms,
    boolean scripted,
    boolean watchInput) {
  /** Say what a run is for. Evidence also records deeper stacks and pictures of the tree. */
  public enum Purpose {
    CLEAN,
    ATTACK,
    EVIDENCE
  }
}
