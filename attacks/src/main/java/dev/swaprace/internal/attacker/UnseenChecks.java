package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Give another answer where the target learns an entry's kind with no {@code stat}: from a listing,
 * or from the error of the call that uses it. {@link Fallbacks} then attacks the code that this
 * reaches.
 */
final class UnseenChecks implements FollowUp {
  private record Answer(String variant, Call before) {}

  @Override
  public List<Schedule> after(Lead lead) {
    Attacker attacker = lead.attacker();
    if (!lead.fired().isEmpty()
        || attacker.move(Moves.TOGGLE).isEmpty()
        || attacker.options.depth() == 1) {
      return List.of();
    }
    Map<List<Object>, Schedule> schedules = new LinkedHashMap<>();
    Map<EntryName, Call> stats = new HashMap<>();
    Map<EntryName, Call> listings = new HashMap<>();
    for (Call call : lead.trace()) {
      Step step = call.subject().last();
      if (step == null) {
        continue;
      }
      EntryName entry = step.entry();
      if (step.inReach()
          && entry.isInside()
          && !Names.varies(entry)
          && lead.run().territories().of(entry).reach() != Reach.STICKY) {
        for (Answer answer : answers(call, step, stats.get(entry), listings.get(entry.parent()))) {
          // One entry stands for all that a line treats alike.
          schedules.putIfAbsent(
              List.of(call.site().stack(), answer.variant, answer.before.equals(call)),
              lead.schedule()
                  .then(
                      new Schedule.Action(
                          Moves.TOGGLE, answer.variant, entry, answer.before.key())));
        }
      }
      if (call.operation() == Operation.STAT) {
        stats.putIfAbsent(entry, call);
      } else if (call.request().opens() && step.kind() == Kind.DIRECTORY) {
        listings.putIfAbsent(entry, call);
      }
    }
    return List.copyOf(schedules.values());
  }

  /** Take a use of an entry, with any earlier stat of it and listing of its directory. */
  private static List<Answer> answers(
      Call use, Step step, @Nullable Call stat, @Nullable Call listing) {
    List<Answer> answers = new ArrayList<>();
    if (!use.request().checks() && !use.request().creates()) {
      otherKind(step)
          .ifPresent(
              kind ->
                  Stream.of(stat == null ? use : null, listing)
                      .filter(Objects::nonNull)
                      .forEach(call -> answers.add(new Answer(kind, call))));
    }
    if ((use.operation() == Operation.RMDIR || use.operation() == Operation.RENAME)
        && use.lookups().get(0).kind() == Kind.DIRECTORY
        && !use.failed()) {
      answers.add(new Answer(Moves.FILLED, use));
    }
    // Code that replaces a file often writes to a pipe or a device in place.
    if (use.operation() == Operation.RENAME && stat != null) {
      answers.add(new Answer(Words.of(Kind.FIFO), stat));
    }
    return answers;
  }

  private static Optional<String> otherKind(Step step) {
    return switch (step.kind()) {
      case FILE -> Optional.of(Words.of(Kind.DIRECTORY));
      case DIRECTORY -> Optional.of(Words.of(Kind.FILE));
      default -> Optional.empty();
    };
  }
}
