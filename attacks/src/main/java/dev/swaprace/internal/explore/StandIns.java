package dev.swaprace.internal.explore;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.moves.State;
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
import java.util.stream.Stream;

/** Choose, among moves before alike calls, the few that stand for the rest. */
public final class StandIns {
  /** The first, the last and one between. */
  static final int FEW = 3;

  /** A name is odd if no more than one in so many has its shape. */
  private static final int RARE = 10;

  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final Pattern STEM = Pattern.compile("(?s)(?<=^\\.?)[^.](.*(?=\\.)|.*)");

  private final SearchContext context;

  private final boolean isOneProgram;

  StandIns(SearchContext context) {
    this.context = context;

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

  /** Mark the candidates of one run that others stand for. */
  BitSet represented(List<Candidate> candidates, List<Call> trace, List<Fired> fired) {
    BitSet represented = new BitSet();
    if (candidates.size() <= FEW || context.options().exhaustive()) {
      return represented;
    }
    Likeness likeness =
        new Likeness(
            trace, context.baseline().ordered(), this::origin, entry -> marks(entry, fired));
    Map<List<Object>, List<Integer>> classes = new HashMap<>();
    Map<List<Object>, Integer> siblings = new HashMap<>();
    for (int index = 0; index < candidates.size(); index++) {
      Candidate candidate = candidates.get(index);
      EntryName entry = candidate.move().entry();
      // Two decoys that are fitted alike differ in a name, so they go by their place in the row.
      Object form =
          candidate.answer().when.varies()
              ? siblings.merge(
                  List.of(candidate.index(), entry, candidate.answer()), 1, Integer::sum)
              : State.of(candidate.move());
      CallKey before = candidate.move().before();
      classes
          .computeIfAbsent(
              List.of(
                  likeness.of(candidate.index(), entry),
                  candidate.answer(),
                  form,
                  before == null ? "" : before.operation(),
                  candidate.call().key().equals(before),
                  candidate.schedule().size()),
              unused -> new ArrayList<>())
          .add(index);
    }
    for (List<Integer> members : classes.values()) {
      if (members.size() > FEW) {
        members.sort(Comparator.comparingInt(member -> candidates.get(member).index()));
        members.forEach(represented::set);
        Stream.of(0, members.size() / 2, members.size() - 1)
            .map(members::get)
            .forEach(represented::clear);
        oddlyNamed(members, member -> candidates.get(member).move().entry())
            .forEach(represented::clear);
        oddlyNamed(members, member -> candidates.get(member).call().subject().name())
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
        : context.identities().entries(call.site(), call);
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
