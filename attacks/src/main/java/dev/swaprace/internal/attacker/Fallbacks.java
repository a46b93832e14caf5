package dev.swaprace.internal.attacker;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Kind;
import dev.swaprace.spi.Move;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * When a move sent the target into code that the clean run does not reach, swap what that code goes
 * through.
 */
final class Fallbacks implements FollowUp {
  private static final int MAX_RETRIES = 4;

  /**
   * The moves whose fallbacks a link or a toggle reaches too, but for one that opens the file in
   * place.
   */
  private static final Set<String> LIKE_A_LINK = Set.of("fifo", Moves.HARDLINK);

  @Override
  public List<Schedule> after(Lead lead) {
    Fired last = lead.last();
    Move symlink = lead.attacker().move(Moves.SYMLINK).orElse(null);
    boolean likeALink =
        lead.fired().stream().anyMatch(move -> LIKE_A_LINK.contains(move.action().move()));
    // Its harm is only a warning, and no other move gives a file a second name.
    boolean secondName = lead.lastIf(Moves.HARDLINK) != null;
    if (last == null
        || symlink == null
        || (lead.isSettled() && !secondName)
        || lead.lastIf(Moves.EXDEV) != null
        || (likeALink && lead.fired().size() > 1)) {
      return List.of();
    }
    Attacker attacker = lead.attacker();
    int from = last.call() + (lead.lastIf(Moves.RESTORE) != null && lead.links().isEmpty() ? 0 : 1);

    List<Call> fresh =
        lead.callsFrom(from).stream()
            .filter(
                call ->
                    !call.request().checks()
                        && attacker.isNew(call)
                        && (!likeALink
                            || secondName
                            || (call.request().opens()
                                && call.subject().name().equals(last.action().entry()))))
            .toList();
    Set<List<Object>> kinds = new HashSet<>();
    Set<Call> uses =
        fresh.stream()
            .filter(
                call ->
                    kinds.add(List.of(call.site().key(), call.operation(), call.subject().name()))
                        || call.key().occurrence() <= MAX_RETRIES)
            .collect(toCollection(HashSet::new));
    attacker.skip(
        (int)
            fresh.stream()
                .filter(call -> !uses.contains(call) && !lead.repeatsForEver(call))
                .count(),
        "a link before a call that a fallback makes more than " + MAX_RETRIES + " times");
    // A check that found nothing has nothing to compare, so the next use may be unguarded though it
    // is not new.
    Fired first = lead.fired().get(0);
    if (first.action().move().equals(Moves.TOGGLE)
        && first.action().variant().equals(Words.of(Kind.MISSING))
        && lead.links().isEmpty()
        && lead.trace().get(Math.max(0, first.call())).request().checks()) {
      lead.callsFrom(from).stream()
          .filter(call -> !call.request().checks() && call.step(first.action().entry()) != null)
          .findFirst()
          .ifPresent(uses::add);
    }
    // The checks before a use count too, since the use may compare what they saw.
    int end =
        IntStream.range(from, lead.trace().size())
            .filter(index -> uses.contains(lead.trace().get(index)))
            .max()
            .orElse(from);
    if (uses.isEmpty()) {
      return List.of();
    }
    Set<Call> checks =
        lead.trace().subList(from, end).stream()
            .filter(call -> call.request().checks() && attacker.isNew(call))
            .collect(toSet());
    List<Schedule> schedules =
        lead.thenAny(
            from,
            List.of(symlink),
            (call, step) ->
                (uses.contains(call) || checks.contains(call)) && !step.isAttackersLink());
    // The fallback may compare what it opens with a decoy that a stat has seen.
    if (last.action().variant().equals(Moves.AGAIN)
        && lead.trace().stream().limit(from).anyMatch(Call::statsDecoy)) {
      schedules.addAll(
          lead.thenBeforeEach(
              Moves.SYMLINK,
              Moves.AGAIN,
              last.action().entry(),
              lead.callsFrom(from).stream()
                  .filter(
                      call ->
                          uses.contains(call)
                              && call.request().opens()
                              && call.step(last.action().entry()) != null)
                  .toList()));
    }
    if (lead.fired().size() <= Lead.MAX_MOVES_BEFORE_ANOTHER && lead.links().size() < 2) {
      return schedules;
    }
    attacker.skip(schedules.size(), Lead.TOO_MANY);
    return List.of();
  }
}
