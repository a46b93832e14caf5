package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.Tamper;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * When a file's content is fetched, and then fetched again, run or put out of reach, change it
 * between the two. The check may also be the later fetch, so change it before the first too, for a
 * restore to follow.
 */
final class Tampering implements FollowUp {
  @Override
  public List<Schedule> after(Lead lead) {
    if (lead.attacker().move(Moves.TAMPER).isEmpty()
        || lead.fired().stream()
            .anyMatch(move -> lead.moveOf().apply(move.action()).changesEntry())) {
      return List.of();
    }
    List<Schedule> schedules = new ArrayList<>();
    Map<Long, Call> first = new HashMap<>();
    Map<Long, Call> looked = new HashMap<>();
    Set<Call> again = new LinkedHashSet<>();
    for (Call call : lead.trace()) {
      long inode = call.lookups().get(0).inode();
      Call earlier = first.get(inode);
      if (earlier != null && (call.fetches() || call.publishes())) {
        again.add(call);
        again.add(call.fetches() ? earlier : call);
        // A copier compares what it opened with an earlier stat, so the change must come before
        // that too.
        Optional.ofNullable(looked.remove(inode)).ifPresent(again::add);
      } else if (earlier != null && call.operation() == Operation.STAT) {
        looked.putIfAbsent(inode, call);
      }
      // The kernel's look at a script's first line is no check of the target's.
      if (((call.fetches() && call.operation() == Operation.OPEN) || showsOwner(call, lead))
          && call.subject().inode() != 0) {
        first.putIfAbsent(call.subject().inode(), call);
      }
    }
    for (Call call : lead.callsFrom(lead.sinceLastMove())) {
      Step step = again.contains(call) ? call.lookups().get(0).last() : null;
      List<Step> files = new ArrayList<>(step == null ? List.of() : List.of(step));
      if (call.publishes() && call.lookups().get(0).kind() == Kind.DIRECTORY) {
        // One file stands for all that a site has fetched.
        Set<String> sites = new HashSet<>();
        lead.trace().subList(0, lead.trace().indexOf(call)).stream()
            .filter(
                earlier ->
                    earlier.fetches()
                        && call.publishes(earlier.subject().reached(), -1)
                        && sites.add(earlier.site().key()))
            .flatMap(earlier -> Stream.ofNullable(earlier.subject().last()))
            .forEach(files::add);
      }
      files.forEach(file -> schedules.addAll(changes(lead, file, call)));
    }
    return schedules;
  }

  private static List<Schedule> changes(Lead lead, Step file, Call before) {
    return Stream.of(
            Tamper.Change.APPENDED,
            Tamper.Change.LAST_BYTE,
            Tamper.Change.FIRST_BYTE,
            Tamper.Change.SUPPLIED)
        .filter(
            change ->
                file.inReach()
                    && file.kind() == Kind.FILE
                    && (change == Tamper.Change.SUPPLIED
                        ? lead.attacker().openings.isSupplied(file.entry())
                        : change == Tamper.Change.APPENDED || !file.empty()))
        .map(
            change ->
                lead.schedule()
                    .then(
                        new Schedule.Action(
                            Moves.TAMPER, Words.of(change), file.entry(), before.key())))
        .toList();
  }

  /** Where the attacker is another user, a look at a file's owner is a check of its content. */
  private static boolean showsOwner(Call call, Lead lead) {
    Step file = call.subject().last();
    return call.operation() == Operation.STAT
        && file != null
        && file.kind() == Kind.FILE
        && file.inReach()
        && lead.run().territories().of(file.entry()).hasOtherUser();
  }
}
