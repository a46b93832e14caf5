package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.run.sandbox.Ownership;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.model.Kind;
import java.util.List;
import java.util.Map;

/**
 * Hold what a run left for the kinds of harm to look at.
 *
 * @param fixture what the territories held at the start; empty unless the run is clean
 * @param blockedOn the attacker's FIFOs on which the target waited
 * @param leftOpen the paths that a JVM still holds open
 * @param endless whether the target had to be ended
 * @param createdWith the mode that each entry of a clean run had at its birth
 * @param hostileInput whether the scenario lets the target refuse its input
 * @param refused whether the target did so, or failed
 */
public record Evidence(
    Territories territories,
    Ownership ownership,
    List<Call> trace,
    List<Fired> fired,
    DecoyStates decoys,
    Map<EntryName, Kind> fixture,
    List<String> blockedOn,
    List<String> leftOpen,
    boolean endless,
    Map<String, Integer> createdWith,
    boolean hostileInput,
    boolean refused) {}
