package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Know what a target has seen of the attacker's moves so far. A check on a descriptor makes no call
 * that is seen, so two runs with the same calls may still differ in this.
 */
final class Memory {
  /** Hold a call that came upon a move. */
  record Sighting(Fired move, Call call) {}

  private final Map<EntryName, List<Fired>> made = new LinkedHashMap<>();
  private final Map<EntryName, Deque<Fired>> standing = new HashMap<>();
  private final Map<EntryName, Sighting> latest = new LinkedHashMap<>();
  private final Map<EntryName, Deque<Sighting>> held = new LinkedHashMap<>();
  private final Map<EntryName, Sighting> decoys = new HashMap<>();
  private final List<Fired> links = new ArrayList<>();
  private final Set<Fired> followed = new HashSet<>();
  private Map<EntryName, Fired> met = Map.of();

  static boolean takesHold(Call call) {
    return (call.operation() == Operation.OPEN || call.operation() == Operation.CHDIR)
        && !call.failed();
  }

  /** Say whether a call follows, reads or moves a link, and so can tell where it leads. */
  static boolean goesByLink(Call call) {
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

  void made(Fired move) {
    EntryName entry = move.action().entry();
    made.computeIfAbsent(entry, unused -> new ArrayList<>()).add(move);
    Deque<Fired> stack = standing.computeIfAbsent(entry, unused -> new ArrayDeque<>());
    State state = State.of(move);
    if (state == State.Plain.RESTORE) {
      stack.poll();
    } else {
      stack.push(state == State.Plain.SAME_LINK ? latestLink(entry).orElse(move) : move);
    }
    if (state instanceof State.Link) {
      links.add(move);
    }
  }

  private Optional<Fired> latestLink(EntryName entry) {
    BinaryOperator<Fired> later = (first, next) -> next;
    return links.stream()
        .filter(link -> link.action().entry().equals(entry))
        .reduce(later)
        .or(() -> links.stream().reduce(later));
  }

  /** Forget the descriptors that the target has closed by the call at an index. */
  void release(int index) {
    for (Deque<Sighting> opens : held.values()) {
      while (!opens.isEmpty() && opens.element().call().isClosedBefore(index)) {
        opens.pop();
      }
    }
    held.values().removeIf(Deque::isEmpty);
  }

  /** Work out which moves a call comes upon, by its path or through a descriptor. */
  void meet(Call call) {
    met = new LinkedHashMap<>();
    for (Lookup lookup : made.isEmpty() ? List.<Lookup>of() : call.lookups()) {
      for (Step step : lookup.steps()) {
        Fired move = standing(step.entry()).peek();
        if (move != null
            && (step.isAttackers()
                || (step.kind() == Kind.MISSING && State.of(move) == State.Toggle.MISSING))) {
          met.put(move.action().entry(), move);
        }
      }
      links.stream()
          .filter(link -> lookup.outside() && Paths.within(lookup.reached(), link.decoy()))
          .forEach(link -> met.put(link.action().entry(), link));
    }
  }

  /** Remember what that call has seen, and whether the target goes on to use what it opened. */
  void pass(Call call, boolean holds) {
    met.forEach(
        (entry, move) -> {
          Sighting sighting = new Sighting(move, call);
          latest.put(entry, sighting);
          if (holds && !State.of(move).onlySteers()) {
            held.computeIfAbsent(entry, unused -> new ArrayDeque<>()).push(sighting);
          }
          if (goesByLink(call)) {
            followed.add(move);
          }
          if (call.statsDecoy() || (call.escaped() && takesHold(call))) {
            EntryName name = call.subject().name();
            for (decoys.put(name, sighting); name.isInside(); decoys.put(name, sighting)) {
              name = name.parent();
            }
          }
        });
  }

  /** Map each entry to its move, of those that the call under way comes upon. */
  Map<EntryName, Fired> met() {
    return met;
  }

  /** List the moves on an entry that no restore has undone, the latest first. */
  Deque<Fired> standing(EntryName entry) {
    return standing.getOrDefault(entry, new ArrayDeque<>());
  }

  /** Say whether a move was made on an entry, above it or below it. */
  boolean isNearAMove(EntryName entry) {
    return near(entry, made).findAny().isPresent();
  }

  /** List the last call that saw each such move. */
  List<Sighting> latest(EntryName entry) {
    return near(entry, latest).toList();
  }

  /** List the last call that got a descriptor through each. */
  List<Sighting> held(EntryName entry) {
    return near(entry, held).map(Deque::element).toList();
  }

  /** Find the last call that learnt the inode of a decoy for a name, or for one below it. */
  Optional<Sighting> decoySeen(EntryName name) {
    return Optional.ofNullable(decoys.get(name));
  }

  /** Say whether the target has done so, or holds a decoy in which it can look that name up. */
  boolean knowsDecoy(EntryName name) {
    return decoys.containsKey(name)
        || held.values().stream()
            .map(Deque::element)
            .map(Sighting::call)
            .anyMatch(call -> call.escaped() && call.subject().name().holds(name));
  }

  /** List the false answers that the target has been given about an entry, or one near it. */
  List<Fired> toggles(EntryName entry) {
    return near(entry, made)
        .flatMap(List::stream)
        .filter(move -> State.of(move) instanceof State.Toggle)
        .toList();
  }

  boolean wasFollowed(Fired link) {
    return followed.contains(link);
  }

  /** List the moves that have made an entry, or a directory above it, the attacker's own. */
  List<Object> squats(EntryName entry) {
    List<Object> squats = new ArrayList<>();
    made.forEach(
        (moved, moves) -> {
          List<State> states = moves.stream().map(State::of).toList();
          // A target may still hold a squat that has been taken away.
          Fired shown = Objects.requireNonNullElse(standing(moved).peek(), moves.get(0));
          if (moved.holds(entry) && State.of(shown) instanceof State.Squat) {
            squats.add(states.stream().map(each -> each.isLink() ? each.move() : each).toList());
          }
        });
    return squats;
  }

  private static <T> Stream<T> near(EntryName entry, Map<EntryName, T> byMove) {
    return byMove.entrySet().stream()
        .filter(moved -> moved.getKey().holds(entry) || entry.holds(moved.getKey()))
        .map(Map.Entry::getValue);
  }
}
