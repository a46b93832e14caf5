package dev.swaprace.internal.explore;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Say which calls of one run are alike, as seen from one entry that they look up. */
final class Likeness {
  /** Past this many, a further directory on a call's way tells it from no other. */
  private static final int MAX_DISTANCE = 3;

  /** More are taken for the rounds of a loop. */
  private static final int MAX_DESCRIPTOR_CALLS = 8;

  private static final int NONE = -1;

  /** Hold the indexes of the calls that have to do with one entry. */
  private static final class History {
    /** The calls that name it. */
    final NavigableSet<Integer> own = new TreeSet<>();

    /** Those, and the calls that go through it. */
    final NavigableSet<Integer> all = new TreeSet<>();

    /** The kinds of the calls that name it, each with the place that it has among their paths. */
    final Set<List<Integer>> ownKinds = new LinkedHashSet<>();

    /** The kinds of the calls on what lies below it, however they spell that. */
    final Set<Integer> kindsBelow = new HashSet<>();
  }

  private final List<Call> trace;
  private final boolean ordered;
  private final Function<EntryName, Object> marks;
  private final int[] kinds;
  private final Map<EntryName, History> histories = new HashMap<>();
  private final Map<EntryName, Integer> summaries = new HashMap<>();
  private final Map<Object, Integer> numbers = new HashMap<>();

  /**
   * Sort the calls of a trace.
   *
   * @param ordered whether they come in the same order in every run
   * @param origins gives what tells a call's code from other code with the same stack
   * @param marks gives what else is known of an entry
   */
  Likeness(
      List<Call> trace,
      boolean ordered,
      Function<Call, Object> origins,
      Function<EntryName, Object> marks) {
    this.trace = trace;
    this.ordered = ordered;
    this.marks = marks;
    kinds = new int[trace.size()];
    for (int index = 0; index < trace.size(); index++) {
      kinds[index] = number(List.of(origins.apply(trace.get(index)), traits(trace.get(index))));
      enter(index);
    }
  }

  private int number(Object traits) {
    return numbers.computeIfAbsent(traits, unused -> numbers.size());
  }

  private History history(EntryName entry) {
    return histories.computeIfAbsent(entry, unused -> new History());
  }

  /** List all that is known of a call but for its names. */
  private List<Object> traits(Call call) {
    Request request = call.request();
    List<Object> traits =
        new ArrayList<>(
            List.of(
                call.site(),
                request.operation(),
                request.flags(),
                request.bits(),
                request.mode(),
                call.failed(),
                call.publishes(),
                Math.min(MAX_DESCRIPTOR_CALLS, call.descriptorCalls())));
    for (int index = 0; index < call.lookups().size(); index++) {
      Lookup lookup = call.lookups().get(index);
      PathArgument path = request.paths().get(index);
      Step last = lookup.last();
      traits.add(
          List.of(
              path.spelling(),
              path.endsInDirectory(),
              Math.min(MAX_DISTANCE + 1, lookup.steps().size()),
              lookup.kind(),
              lookup.obstacle(),
              lookup.outside(),
              lookup.name().isInside() ? lookup.name().top() : List.of(lookup.name()),
              marks.apply(lookup.name()),
              last == null ? NONE : traits(last),
              lookup.steps().stream()
                  .map(step -> List.of(step.role(), step.kind(), step.maker()))
                  .collect(toSet())));
    }
    return traits;
  }

  private static List<Object> traits(Step step) {
    return List.of(
        step.role(),
        step.kind(),
        step.mode(),
        step.kind() == Kind.FILE && step.empty(),
        step.inReach(),
        step.unguessable(),
        step.maker());
  }

  private void enter(int index) {
    List<Lookup> lookups = trace.get(index).lookups();
    for (int path = 0; path < lookups.size(); path++) {
      EntryName name = lookups.get(path).name();
      History own = history(name);
      own.own.add(index);
      own.all.add(index);
      own.ownKinds.add(List.of(kinds[index], path));
      for (EntryName at = name; at.isInside(); at = at.parent()) {
        history(at.parent()).kindsBelow.add(kinds[index]);
      }
      lookups.get(path).steps().forEach(step -> history(step.entry()).all.add(index));
    }
  }

  /** Give a number that the call at an index shares with just those that are like it. */
  int of(int index, EntryName entry) {
    History history = history(entry);
    Integer before = history.all.lower(index);
    Integer after = history.all.higher(index);
    // Where threads set the order, the neighbours on a directory are a matter of chance.
    List<Object> traits =
        new ArrayList<>(
            List.of(
                kinds[index],
                marks.apply(entry),
                placeInLife(entry, index),
                ordered ? kind(before) : Objects.equals(before, history.own.lower(index)),
                ordered ? kind(after) : Objects.equals(after, history.own.higher(index))));
    for (Lookup lookup : trace.get(index).lookups()) {
      traits.add(placeInLife(lookup.name(), index));
      List<Step> steps = lookup.steps();
      for (int at = 0; at < steps.size(); at++) {
        if (steps.get(at).entry().equals(entry)) {
          traits.add(List.of(traits(steps.get(at)), Math.min(MAX_DISTANCE, steps.size() - 1 - at)));
        }
      }
    }
    return number(traits);
  }

  /** Sum up all that the run does with an entry, and where in that a call stands. */
  private List<Integer> placeInLife(EntryName entry, int index) {
    History history = history(entry);
    return List.of(
        summaries.computeIfAbsent(
            entry, unused -> number(List.of(List.copyOf(history.ownKinds), history.kindsBelow))),
        kind(history.own.lower(index)),
        kind(history.own.higher(index)));
  }

  private int kind(@Nullable Integer index) {
    return index == null ? NONE : kinds[index];
  }
}
