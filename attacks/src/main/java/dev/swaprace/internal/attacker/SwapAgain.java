package dev.swaprace.internal.attacker;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * After a check that a restore has passed, put the link back before each later lookup. Open, {@code
 * realpath}, compare inodes falls to that. And when a decoy is open and a check takes another way
 * to its name, or sees the link, lead that way to the decoy too.
 */
final class SwapAgain implements FollowUp {
  private static final int MAX_LOOKUPS = 8;

  @Override
  public List<Schedule> after(Lead lead) {
    if (lead.lastIf(Moves.SYMLINK) != null) {
      return otherWays(lead, requireNonNull(lead.last()));
    }
    if (lead.lastIf(Moves.TOGGLE) != null
        && lead.links().contains(lead.fired().get(0))
        && lead.fired().size() == 2) {
      return otherWays(lead, lead.fired().get(0));
    }
    Fired restore = lead.lastIf(Moves.RESTORE);
    Fired link = restore == null ? null : lead.latestLink(restore.action().entry());
    if (restore == null || link == null || restore.call() < 0 || !isWorthIt(lead, link, restore)) {
      return List.of();
    }
    EntryName entry = link.action().entry();
    List<Call> later =
        lead.callsFrom(restore.call() + 1).stream()
            .filter(
                call -> {
                  Step step = call.step(entry);
                  return step != null && step.inReach() && !lead.repeatsForEver(call);
                })
            .toList();
    Set<String> sites = new HashSet<>();
    List<Call> tried =
        IntStream.range(0, later.size())
            .filter(
                at ->
                    sites.add(later.get(at).site().key())
                        || at < MAX_LOOKUPS
                        || at == later.size() - 1)
            .mapToObj(later::get)
            .toList();
    lead.attacker()
        .skip(
            later.size() - tried.size(),
            "a second swap more than "
                + MAX_LOOKUPS
                + " lookups after its restore, at a site that had one");
    List<Schedule> schedules =
        new ArrayList<>(lead.thenBeforeEach(Moves.SYMLINK, Moves.AGAIN, entry, tried));
    if (lead.fired().size() == 2 && lead.holdsDecoy(link.call(), restore.call())) {
      schedules.addAll(otherWays(lead, link));
    }
    return schedules;
  }

  private static List<Schedule> otherWays(Lead lead, Fired link) {
    if (!lead.links().contains(link) || lead.isSettled()) {
      return List.of();
    }
    List<Schedule> schedules = new ArrayList<>();
    Set<EntryName> held = new HashSet<>();
    int from = lead.sinceLastMove();
    for (int index = Math.max(0, link.call()); index < lead.trace().size(); index++) {
      Call call = lead.trace().get(index);
      boolean otherWay = index >= from && held.contains(call.subject().name()) && !call.escaped();
      for (Step step : otherWay ? call.steps() : List.<Step>of()) {
        if (step.inReach()
            && lead.latestLink(step.entry()) == null
            && step.role() != Role.CLIMBED
            && !lead.attacker().trusted.test(step.entry())) {
          schedules.add(
              lead.schedule()
                  .then(new Schedule.Action(Moves.SYMLINK, Moves.AGAIN, step.entry(), call.key())));
        }
      }
      if (lead.holdsDecoy(index, index + 1) || call.statsDecoy()) {
        held.add(call.subject().name());
      }
    }
    return schedules;
  }

  /**
   * The target must carry something over from the first swap, or one swap before the later lookup
   * does as much.
   */
  private static boolean isWorthIt(Lead lead, Fired link, Fired restore) {
    if (lead.isSettled() && lead.behavedAsClean()) {
      return false;
    }
    if (lead.holdsDecoy(link.call(), restore.call())) {
      return true;
    }
    Call check = lead.trace().get(restore.call());

    boolean checksEntry =
        check.operation() == Operation.REALPATH
            || check.subject().name().equals(link.action().entry())
            || (!Recipe.parse(link.action().variant()).fits().isEmpty()
                && lead.trace().stream()
                    .limit(restore.call())
                    .anyMatch(
                        call ->
                            call.statsDecoy()
                                && call.subject().name().equals(check.subject().name())));
    return Lead.isLikeTheEntry(link) && checksEntry && lead.movesOn(link.action().entry()) == 2;
  }
}
