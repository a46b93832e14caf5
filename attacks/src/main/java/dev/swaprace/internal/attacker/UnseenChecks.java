package dev.swaprace.internal.attacker;

import static java.util.stream.Collectors.toSet;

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
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Give another answer where the target learns an entry's kind with no {@code stat}: from a listing,
 * or from the error of the call that uses it. Likewise give a second name to a file that it looks
 * at and never opens. {@link Fallbacks} then attacks the code that this reaches.
 */
final class UnseenChecks implements FollowUp {
  private record Answer(String move, String variant, Call before) {
    Answer(String toggledTo, Call before) {
      this(Moves.TOGGLE, toggledTo, before);
    }
  }

  @Override
  public List<Schedule> after(Lead lead) {
    Attacker attacker = lead.attacker();
    if (!lead.fired().isEmpty() || attacker.options.depth() == 1) {
      return List.of();
    }
    Set<EntryName> opened =
        lead.trace().stream()
            .filter(call -> call.request().opens())
            .map(call -> call.subject().name())
            .collect(toSet());
    Map<List<Object>, List<Schedule.Action>> alike = new LinkedHashMap<>();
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
        List<Answer> answers = answers(call, step, stats.get(entry), listings.get(entry.parent()));
        if (call.operation() == Operation.STAT
            && step.kind() == Kind.FILE
            && !stats.containsKey(entry)
            && !opened.contains(entry)) {
          answers.add(new Answer(Moves.HARDLINK, "", call));
        }
        answers.removeIf(answer -> attacker.move(answer.move).isEmpty());
        for (Answer answer : answers) {
          alike
              .computeIfAbsent(
                  List.of(call.site().stack(), answer.variant, answer.before.equals(call)),
                  unused -> new ArrayList<>())
              .add(new Schedule.Action(answer.move, answer.variant, entry, answer.before.key()));
        }
      }
      if (call.operation() == Operation.STAT) {
        stats.putIfAbsent(entry, call);
      } else if (call.request().opens() && step.kind() == Kind.DIRECTORY) {
        listings.putIfAbsent(entry, call);
      }
    }
    // The first and the last stand for all that a line treats alike.
    return alike.values().stream()
        .flatMap(
            actions ->
                attacker.options.exhaustive()
                    ? actions.stream()
                    : Stream.of(actions.get(0), actions.get(actions.size() - 1)))
        .distinct()
        .map(lead.schedule()::then)
        .toList();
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
