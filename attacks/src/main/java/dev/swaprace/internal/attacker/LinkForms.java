package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * When the target read or resolved a link and did no harm, spell the link in the ways that a
 * careless check lets through.
 */
final class LinkForms implements FollowUp {
  @Override
  public List<Schedule> after(Lead lead) {
    List<Schedule> schedules = new ArrayList<>();
    for (Fired link : lead.isSettled() ? List.<Fired>of() : lead.links()) {
      Recipe recipe = Recipe.parse(link.action().variant());

      if (recipe.form() != Recipe.Form.PLAIN || link.action().entry().isAncestor()) {
        continue;
      }
      boolean holds = lead.holdsDecoy(link.call(), lead.trace().size());
      if ((holds || Lead.isLikeTheEntry(link))
          && lead.callsFrom(link.call()).stream()
              .anyMatch(call -> reads(call, link.action().entry()))) {
        Stream.of(Recipe.Form.values())
            .filter(form -> form != Recipe.Form.PLAIN)
            .filter(form -> form != Recipe.Form.THROUGH || judgesByText(lead, link))
            .forEach(form -> schedules.add(lead.with(link, recipe.in(form).variant())));
      } else if (holds) {
        // The path of a descriptor, or of the working directory, is read with no call that is seen.
        schedules.add(lead.with(link, recipe.in(Recipe.Form.PREFIXED).variant()));
      }
    }
    return schedules;
  }

  /**
   * Whoever resolves a link goes on to ask whether its decoy is one, and sees through any spelling.
   * Whoever copies it does not judge it.
   */
  private static boolean judgesByText(Lead lead, Fired link) {
    return lead.callsFrom(link.call()).stream()
        .noneMatch(
            call ->
                call.operation() == Operation.SYMLINK
                    || (call.escaped()
                        && call.request().checks()
                        && (call.operation() == Operation.REALPATH || !call.request().follows(0))));
  }

  static boolean reads(Call call, EntryName entry) {
    Step step = call.step(entry);
    return step != null
        && step.isAttackersLink()
        && (call.operation() == Operation.REALPATH
            || (call.request().readsLink() && call.subject().reached().equals(step.path())));
  }

  @Override
  public boolean mustChangeBehaviour() {
    return true;
  }
}
