package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.internal.run.watch.Unvisited;
import dev.swaprace.spi.Move;
import java.util.List;
import java.util.Map;

/**
 * Say what one run is to do.
 *
 * @param known the names that are not random
 * @param sites those of the clean run, by its calls
 * @param unvisited what its mirrors may leave out
 * @param harms the kinds of harm to look for
 * @param scripted whether the user chose the moves, which the reach then does not bound
 * @param preloads whether Node may be given the script that announces its stacks
 * @param watchInput whether to learn if the target reads its standard input
 */
public record Plan(
    Schedule schedule,
    Purpose purpose,
    Names.Known known,
    Map<CallKey, Site> sites,
    Learned learned,
    Unvisited unvisited,
    Map<String, Move> moves,
    List<HarmKind> harms,
    boolean scripted,
    boolean preloads,
    boolean watchInput) {
  /** Say what a run is for. Evidence also records every stack, and pictures of the tree. */
  public enum Purpose {
    CLEAN,
    ATTACK,
    EVIDENCE
  }

  /** Give the same plan with whole mirrors. */
  public Plan whole() {
    return new Plan(
        schedule,
        purpose,
        known,
        sites,
        learned,
        Unvisited.none(),
        moves,
        harms,
        scripted,
        preloads,
        watchInput);
  }
}
