package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Tree;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Try a link's other decoys, once a call has followed, read or moved it. Until then each would give
 * the same run. Likewise try a squat with a private mode, if the target backed off from the open
 * one.
 */
final class OtherDecoys implements FollowUp {
  @Override
  public List<Schedule> after(Lead lead) {
    Fired squat = lead.lastIf(Moves.SQUAT);
    if (squat != null) {
      String variant = squat.action().variant();
      boolean open = variant.equals("file") || variant.equals("directory");
      if (!open
          || lead.isSettled()
          || lead.callsFrom(squat.call()).stream().noneMatch(call -> canShowMode(call, squat))) {
        return List.of();
      }
      // Code that reuses a file may go by its size, its mode or its first bytes.
      EntryName entry = squat.action().entry();
      Tree.Item left =
          variant.equals("file") && squat.was() == Kind.MISSING
              ? lead.attacker().clean.seen().leftovers().get(entry)
              : null;
      boolean twin = left != null && left.kind() == Kind.FILE;
      if (left != null && !twin) {
        lead.attacker()
            .cannot(
                "A squat of "
                    + entry.inFull()
                    + " with a copy of the target's own file was not tried, since the target makes"
                    + " more than "
                    + (Fixture.MAX_BYTES >> 20)
                    + " MiB of files in shared directories. Give it a smaller job.");
      }
      return Stream.of(variant + Moves.PRIVATE, Moves.TWIN)
          .limit(twin ? 2 : 1)
          .map(other -> lead.with(squat, other))
          .toList();
    }
    Fired last = lead.lastIf(Moves.SYMLINK);
    Fired link = last == null ? null : lead.latestLink(last.action().entry());
    // A link that is put back may be met for the first time.
    if (last == null
        || link == null
        || !isMet(lead, last.call(), lead.trace().size())
        || isMet(lead, link.call(), last.call())) {
      return List.of();
    }
    Recipe recipe = Recipe.parse(link.action().variant());
    if (!recipe.fits().isEmpty()) {
      return List.of();
    }
    EntryName entry = link.action().entry();
    Stream<Role> roles =
        link.call() >= 0
            ? Stream.of(link.role())
            : lead.attacker().clean.trace().stream()
                .map(call -> call.step(entry))
                .filter(Objects::nonNull)
                .map(Step::role)
                .distinct();
    return roles
        .flatMap(
            role ->
                lead
                    .attacker()
                    .openings
                    .actions(
                        lead.moveOf().apply(link.action()),
                        entry,
                        link.action().before(),
                        role,
                        link.was())
                    .stream())
        .map(action -> recipe.on(Recipe.parse(action.variant()).base()).variant())
        .distinct()
        .filter(variant -> !variant.equals(link.action().variant()))
        .map(variant -> lead.with(link, variant))
        .toList();
  }

  private static boolean canShowMode(Call call, Fired squat) {
    return (call.operation() == Operation.STAT
            || call.operation() == Operation.OPEN
            || call.operation() == Operation.CHDIR)
        && !call.failed()
        && call.subject().name().equals(squat.action().entry());
  }

  private static boolean isMet(Lead lead, int from, int to) {
    return lead.trace().subList(Math.max(0, from), Math.max(0, to)).stream()
        .anyMatch(OtherDecoys::meetsLink);
  }

  private static boolean meetsLink(Call call) {
    return call.lookups().stream()
        .anyMatch(
            lookup ->
                lookup.steps().stream()
                    .anyMatch(
                        step ->
                            step.isAttackersLink()
                                && (!step.path().equals(lookup.reached())
                                    || call.request().readsLink()
                                    || call.request().passesOn())));
  }
}
