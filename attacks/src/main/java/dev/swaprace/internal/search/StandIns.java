package dev.swaprace.internal.search;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.RunResult;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Choose, among moves before alike calls, the few that stand for the rest. */
final class StandIns {
  /** The first, the last and one between. */
  static final int FEW = 3;

  /** A name is odd if no more than one in so many has its shape. */
  private static final int RARE = 10;

  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final Pattern STEM = Pattern.compile("(?s)(?<=^\\.?)[^.](.*(?=\\.)|.*)");

  /** Hold a move, with the index of the call that it comes before or is planted for. */
  record Candidate(Schedule.Action action, int call) {}

  private final SearchContext context;
  private final Identities identities;
  private final boolean isOneProgram;

  StandIns(SearchContext context, Identities identities) {
    this.context = context;
    this.identities = identities;
    RunResult clean = context.baseline().clean();
    isOneProgram =
        Set.of(Language.C, Language.GO, Language.RUST).contains(clean.language())
            && clean.trace().stream()
                    .map(call -> call.site().command())
                    .filter(Objects::nonNull)
                    .map(Site.Command::program)
                    .distinct()
                    .count()
                == 1;
  }

  /** Keep those of a run's follow-ups that no others stand for. */
  List<Schedule> among(List<Schedule> schedules, RunResult run) {
    int moves = run.fired().size();
    if (schedules.size() <= FEW || context.options().exhaustive()) {
      return schedules;
    }
    Map<CallKey, Integer> indexes = new HashMap<>();
    IntStream.range(0, run.trace().size())
        .forEach(index -> indexes.put(run.trace().get(index).key(), index));
    List<Candidate> candidates =
        schedules.stream()
            .map(Schedule::actions)
            .map(
                actions -> {
                  Schedule.Action last = actions.get(actions.size() - 1);
                  return new Candidate(
                      last, actions.size() > moves ? indexes.getOrDefault(last.before(), -1) : -1);
                })
            .toList();
    BitSet represented = represented(candidates, likeness(run.trace(), run.fired()), run.trace());
    return represented.isEmpty()
        ? schedules
        : IntStream.range(0, schedules.size())
            .filter(index -> !represented.get(index))
            .mapToObj(schedules::get)
            .toList();
  }

  /** Sort the calls of a run that has made some moves. */
  Likeness likeness(List<Call> trace, List<Fired> fired) {
    return new Likeness(
        trace, context.baseline().ordered(), this::origin, entry -> marks(entry, fired));
  }

  /** Mark the candidates that others stand for. */
  BitSet represented(List<Candidate> candidates, Likeness likeness, List<Call> trace) {
    BitSet represented = new BitSet();
    Map<List<Object>, List<Integer>> classes = new HashMap<>();
    for (int index = 0; index < candidates.size(); index++) {
      Schedule.Action action = candidates.get(index).action();
      int call = candidates.get(index).call();
      if (call >= 0) {
        classes
            .computeIfAbsent(
                List.of(
                    likeness.of(call, action.entry()),
                    action.move(),
                    action.variant(),
                    action.before() == null),
                unused -> new ArrayList<>())
            .add(index);
      }
    }
    for (List<Integer> members : classes.values()) {
      if (members.size() > FEW) {
        members.sort(Comparator.comparingInt(member -> candidates.get(member).call()));
        members.forEach(represented::set);
        Stream.of(0, members.size() / 2, members.size() - 1)
            .map(members::get)
            .forEach(represented::clear);
        oddlyNamed(members, member -> candidates.get(member).action().entry())
            .forEach(represented::clear);
        oddlyNamed(members, member -> trace.get(candidates.get(member).call()).subject().name())
            .forEach(represented::clear);
      }
    }
    return represented;
  }

  /**
   * With no line, only the frames of one compiled program show that two calls come from one loop;
   * or else a listing that gave both their entries.
   */
  private Object origin(Call call) {
    return isOneProgram && !call.site().frames().isEmpty()
        ? ""
        : identities.entries(call.site(), call);
  }

  private List<Object> marks(EntryName entry, List<Fired> fired) {
    List<Object> marks =
        new ArrayList<>(
            List.of(
                context.baseline().script().supplied().keySet().stream()
                    .filter(entry::holds)
                    .toList()));
    marks.add(context.baseline().clean().seen().handled().getOrDefault(entry, 0));
    context.options().allowances().forEach(allowance -> marks.add(entry.matches(allowance.glob())));
    fired.stream()
        .map(move -> move.action().entry())
        .forEach(moved -> marks.add(List.of(moved.holds(entry), entry.holds(moved))));
    return marks;
  }

  /**
   * Code may single a name out with no sign in its calls. So pick a few whose names stand out, by
   * their extension or by more than their digits.
   */
  private static List<Integer> oddlyNamed(
      List<Integer> members, Function<Integer, EntryName> entry) {
    List<Integer> odd = new ArrayList<>();
    for (Pattern usual : List.of(STEM, DIGITS)) {
      Map<String, List<Integer>> shapes =
          members.stream()
              .collect(
                  groupingBy(
                      member -> usual.matcher(entry.apply(member).leaf()).replaceAll("/"),
                      TreeMap::new,
                      toList()));
      List<List<Integer>> rare =
          shapes.values().stream()
              .filter(shape -> shape.size() <= Math.max(1, members.size() / RARE))
              .sorted(Comparator.comparingInt(List::size))
              .toList();
      if (2 * rare.stream().mapToInt(List::size).sum() < members.size()) {
        rare.stream().limit(FEW).forEach(shape -> odd.add(shape.get(0)));
      }
    }
    return odd;
  }
}
