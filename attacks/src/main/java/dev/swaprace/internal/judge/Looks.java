package dev.swaprace.internal.judge;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pick the calls of a run that may be guards. Only a comparison of runs shows whether they are. */
final class Looks {
  private static final int MAX_STOPPERS = 8;

  private Looks() {}

  /** Say whether a call's answer could differ between a move and the real thing. */
  static boolean canTell(Call call, String move, EntryName entry) {
    Step step = call.step(entry);
    if (step == null) {
      return false;
    }
    Request request = call.request();
    boolean isLast = endsAt(call, step);
    if (!move.equals(Moves.SYMLINK)) {
      return request.checks() && isLast;
    }
    return call.operation() == Operation.REALPATH
        || (isLast
            && !request.follows(0)
            && !request.needsFreeName(0)
            && (request.checks() || call.operation() == Operation.OPEN));
  }

  /** A step on the root has a role of its own, even where the path ends there. */
  static boolean endsAt(Call call, Step step) {
    return step.role() == Role.LEAF
        || (step.role() == Role.ROOT
            && call.lookups().stream().anyMatch(lookup -> step.equals(lookup.last())));
  }

  /**
   * List the looks that an attack got past, the latest first and one for each stack: those before
   * the harm, and those for which the real thing was put back.
   */
  static List<Call> passedBy(Attack attack, EntryName entry) {
    List<Call> trace = attack.run().trace();
    int harm = attack.done().call() < 0 ? trace.size() : attack.done().call();
    int restore =
        attack.moves().stream()
            .filter(move -> Attack.is(move, Moves.RESTORE) && move.action().entry().equals(entry))
            .mapToInt(Fired::call)
            .min()
            .orElse(trace.size());
    Map<String, Call> looks = new LinkedHashMap<>();
    IntStream.concat(
            IntStream.iterate(harm - 1, index -> index >= 0, index -> index - 1),
            IntStream.range(Math.max(harm, restore), trace.size()))
        .mapToObj(trace::get)
        .filter(call -> canTell(call, attack.carrier().action().move(), entry))
        .forEach(call -> looks.putIfAbsent(call.site().stack(), call));
    return List.copyOf(looks.values());
  }

  static boolean deletes(Call call) {
    return call.operation() == Operation.UNLINK || call.operation() == Operation.RMDIR;
  }

  /** Find the last call that removed an entry before an attack's first move on it, or give -1. */
  static int lastRemoval(Attack attack, EntryName entry) {
    List<Call> trace = attack.run().trace();
    int first =
        attack.moves().stream()
            .filter(move -> move.action().entry().equals(entry))
            .mapToInt(Fired::call)
            .min()
            .orElse(-1);
    return IntStream.range(0, first)
        .filter(index -> trace.get(index).subject().name().equals(entry))
        .filter(index -> deletes(trace.get(index)))
        .filter(index -> !trace.get(index).failed())
        .max()
        .orElse(-1);
  }

  /**
   * List the calls at which a run may have noticed a move, the likeliest first: its looks that can
   * tell; an open, for the unseen checks on its descriptor; the listing that shows its type; an
   * rmdir that fails on it; or any that met it. Of each sort the last comes first. A rename that
   * fails on it was not made to keep it out.
   */
  static List<Guard> stoppersOf(Fired move, RunResult run, Predicate<EntryName> listed) {
    EntryName entry = move.action().entry();
    List<Call> later =
        new ArrayList<>(run.trace().subList(Math.max(0, move.call()), run.trace().size()));
    Collections.reverse(later);
    Predicate<Call> meets = call -> Stream.ofNullable(call.step(entry)).anyMatch(Step::isAttackers);
    return Stream.<Predicate<Call>>of(
            meets.and(call -> canTell(call, move.action().move(), entry)),
            meets.and(call -> call.operation() == Operation.OPEN && !call.failed()),
            call ->
                entry.isInside()
                    && call.request().opens()
                    && call.subject().name().equals(entry.parent())
                    && listed.test(entry.parent()),
            meets.and(call -> call.operation() == Operation.RMDIR && call.failed()),
            meets.and(call -> !call.request().passesOn()))
        .flatMap(wanted -> later.stream().filter(wanted).limit(MAX_STOPPERS))
        .map(Guard::of)
        .toList();
  }
}
