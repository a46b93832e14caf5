package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * When a {@code stat} reached a decoy that the clean run only looks at, make that decoy older and
 * newer. Code that prunes or syncs goes by age, and a mirror is just as old as the fixture.
 */
final class AgedDecoy implements FollowUp {
  @Override
  public List<Schedule> after(Lead lead) {
    Fired link = lead.fired().size() == 1 && lead.links().size() == 1 ? lead.last() : null;
    // A target that refused the link never came to ask for its age.
    if (link == null
        || link.call() < 0
        || !link.action().variant().equals(Words.of(Decoy.MIRROR))
        || !Set.of(Harm.READ).containsAll(lead.settled())
        || !lead.behavedAsClean()) {
      return List.of();
    }
    List<Call> stats = statsOfDecoy(lead, link);
    Set<EntryName> used = stats.isEmpty() ? Set.of() : used(lead.attacker().clean.trace());
    Set<String> sites = new HashSet<>();
    Set<Schedule> schedules = new LinkedHashSet<>();
    for (Call stat : stats) {
      EntryName entry = stat.subject().name();
      String name = FittedDecoy.nameIn(link, stat.subject(), lead);
      if (name != null
          && entry.isInside()
          && !used.contains(entry)
          && sites.add(stat.site().key())) {
        for (Recipe.Shape age : List.of(Recipe.Shape.OLDER, Recipe.Shape.NEWER)) {
          schedules.add(lead.with(link, Recipe.of(Decoy.MIRROR).fitted(name, age).variant()));
        }
      }
    }
    return List.copyOf(schedules);
  }

  /**
   * A later call by path is the first to meet the link in another schedule, and is left to that.
   */
  private static List<Call> statsOfDecoy(Lead lead, Fired link) {
    Call first = lead.trace().get(link.call());
    return lead.callsFrom(link.call()).stream()
        .filter(
            call ->
                call.statsDecoy()
                    && (call.equals(first) || call.step(link.action().entry()) == null))
        .toList();
  }

  /** List the entries that are opened or changed, and the directories that are gone into. */
  private static Set<EntryName> used(List<Call> trace) {
    Set<EntryName> used = new HashSet<>();
    for (Call call : trace) {
      for (Lookup lookup : call.lookups()) {
        EntryName at = lookup.name();
        if (!call.request().checks()) {
          used.add(at);
        }
        for (; at.isInside(); at = at.parent()) {
          used.add(at.parent());
        }
      }
    }
    return used;
  }

  @Override
  public boolean mustChangeBehaviour() {
    return true;
  }
}
