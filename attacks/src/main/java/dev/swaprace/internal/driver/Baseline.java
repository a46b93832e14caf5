package dev.swaprace.internal.driver;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.run.Host;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.Stamps;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Hold what the clean runs agree on.
 *
 * @param clean the last clean run
 * @param earlier the one before it
 * @param shared the calls that both made
 * @param script what the scenario asked for in it
 * @param ordered whether the clean runs made their calls in the same order
 */
public record Baseline(
    RunResult clean, RunResult earlier, List<Call> shared, Script script, boolean ordered) {
  /**
   * Warm up, then run clean twice. If that gives nothing to plan from, the remarks get the reason.
   */
  public static Baseline take(Runner runner, ScenarioDefinition definition, Remarks remarks) {
    RunResult warmUp = WarmUp.run(runner, definition, remarks);
    if (CleanRunRemarks.failed(warmUp, runner, definition, remarks, "The clean run")) {
      return new Baseline(warmUp, warmUp, List.of(), new Script(), false);
    }
    // A name with the time in it goes by its template, even if the clock stood still over these
    // runs.
    Set<String> known = new HashSet<>(warmUp.names().keySet());
    known.removeIf(Stamps::holdsTime);
    warmUp.fixture().keySet().forEach(name -> known.add(name.leaf()));
    boolean restarting = false;
    for (int attempt = 0; ; attempt++) {
      runner.know(Names.Known.of(Set.copyOf(known), List.of()));
      Runner.Played played = runner.runClean();
      RunResult first = played.result();
      // An existing test has also run in its suite, so there the warm-up may count as one of two.
      if (definition.isExistingTest() && digest(first).equals(digest(warmUp))) {
        first = warmUp;
      } else if (first.ending().succeeded()) {
        played = runner.runClean();
      }
      RunResult second = played.result();
      Set<String> onlyAtFirst = onlyAtFirst(warmUp, first, second);
      if ((!onlyAtFirst.isEmpty() || !second.ending().succeeded())
          && second.host() != Host.NONE
          && !restarting) {
        restarting = true;
        runner.stage.restartEachRun();
        remarks.note(
            "The target keeps "
                + second.host().state
                + ", so each run got a new "
                + second.host().noun
                + ".");
        continue;
      }
      if (CleanRunRemarks.failed(first, runner, definition, remarks, "A repeat of the clean run")
          || CleanRunRemarks.failed(
              second, runner, definition, remarks, "A repeat of the clean run")) {
        return new Baseline(second, first, List.of(), new Script(), false);
      }
      Set<String> recurring = new HashSet<>(first.names().keySet());
      recurring.retainAll(second.names().keySet());
      recurring.removeIf(Stamps::holdsTime);
      boolean learnt = known.addAll(recurring);
      if ((forgetChanceNames(known, first, second) || learnt || mayDifferByChance(first, second))
          && attempt < 3) {
        continue;
      }
      second.fixture().keySet().forEach(name -> recurring.remove(name.leaf()));
      runner.know(Names.Known.of(known, recurring));
      Baseline baseline = of(first, second, played.script(), remarks);
      runner.know(baseline);
      if (!onlyAtFirst.isEmpty()) {
        remarks.reason(
            "The target made calls in its first run that it never made again ("
                + label(warmUp.ownCalls(), onlyAtFirst)
                + "), so they were not attacked. Reset what it remembers before each run.");
      } else {
        MisaimedTarget.check(second, definition, remarks);
      }
      CleanRunRemarks.noteElsewhere(second, definition, remarks);
      return baseline;
    }
  }

  /**
   * Forget the short names that may be known only by chance, since the clean runs do not share
   * them. Say whether one of them has come up there.
   */
  private static boolean forgetChanceNames(Set<String> known, RunResult first, RunResult second) {
    Predicate<String> mayRecur = Names.mayRecur(first.names()).or(Names.mayRecur(second.names()));
    Set<String> chance = known.stream().filter(mayRecur).collect(toCollection(HashSet::new));
    chance.removeIf(name -> first.names().containsKey(name) && second.names().containsKey(name));
    second.fixture().keySet().forEach(name -> chance.remove(name.leaf()));
    known.removeAll(chance);
    return chance.stream()
        .anyMatch(name -> first.names().containsKey(name) || second.names().containsKey(name));
  }

  /** Two short random names that happen to be equal make a tree of another shape. */
  private static boolean mayDifferByChance(RunResult first, RunResult second) {
    return hasShortRandomNames(second) && !Overlap.of(first, second).untried().isEmpty();
  }

  private static boolean hasShortRandomNames(RunResult run) {
    return run.names().keySet().stream().anyMatch(Names.mayRecur(run.names()));
  }

  /** Say whether one run shows what a schedule does. Threads and short random names leave doubt. */
  public boolean isSteady() {
    return ordered && !hasShortRandomNames(clean);
  }

  /** Give what is equal for two runs that make the same calls from the same stacks, in order. */
  static String digest(RunResult run) {
    return Text.digest(
        16,
        run.ownCalls().stream()
            .map(call -> call.key().label() + call.site().stack() + call.failed())
            .toArray(String[]::new));
  }

  /**
   * List the sites that did work in the warm-up which no later run does. One-time code may share
   * its site with other code, so opens and changes are counted too.
   */
  private static Set<String> onlyAtFirst(RunResult warmUp, RunResult first, RunResult second) {
    Set<String> sites = sites(warmUp.ownCalls());
    sites.removeAll(sites(first.ownCalls()));
    sites.removeAll(sites(second.ownCalls()));
    Map<String, Long> later = uses(second);
    if (later.equals(uses(first))) {
      uses(warmUp)
          .forEach(
              (site, count) -> {
                if (count > later.getOrDefault(site, 0L)) {
                  sites.add(site);
                }
              });
    }
    return sites;
  }

  private static Map<String, Long> uses(RunResult run) {
    return run.ownCalls().stream()
        .filter(
            call ->
                !call.steps().isEmpty()
                    && (call.operation() == Operation.OPEN || call.request().destructive()))
        .collect(groupingBy(call -> call.site().key(), counting()));
  }

  /**
   * Say whether a clean run still does what it did. If not, an attack has left the target in
   * another state, and the schedules after it may have missed the code.
   *
   * @param decidesVerdict whether it is all that green still needs, and so is worth a run past the
   *     budget
   */
  public boolean stillHolds(Runner runner, boolean decidesVerdict) {
    Set<String> expected = work(shared.stream().filter(call -> !call.isBystanders()).toList());
    // A server that an attack has put on its guard may make further checks.
    boolean exactly = ordered && clean.host() == Host.SERVER;
    return IntStream.range(0, 3)
        .anyMatch(
            attempt ->
                runner.runCleanInEach(decidesVerdict && attempt == 0).stream()
                    .map(run -> work(run.ownCalls()))
                    .allMatch(
                        done ->
                            done.containsAll(expected)
                                && (!exactly || work(clean.ownCalls()).containsAll(done))));
  }

  private static Set<String> work(List<Call> calls) {
    return calls.stream()
        .filter(call -> !call.steps().isEmpty())
        .map(
            call ->
                call.site().key()
                    + call.operation()
                    + (Names.varies(call.subject().name()) ? "" : call.subject().name().text()))
        .collect(toSet());
  }

  /**
   * Hold how two clean runs compare.
   *
   * @param shared the calls of the second that the first has made too
   * @param rest those that only one has made
   */
  private record Overlap(List<Call> shared, List<Call> rest) {
    static Overlap of(RunResult first, RunResult second) {
      Set<CallKey> inFirst = first.trace().stream().map(Call::key).collect(toSet());
      Set<CallKey> inSecond = second.trace().stream().map(Call::key).collect(toSet());
      return new Overlap(
          second.trace().stream().filter(call -> inFirst.contains(call.key())).toList(),
          Stream.concat(first.ownCalls().stream(), second.ownCalls().stream())
              .filter(call -> !inFirst.contains(call.key()) || !inSecond.contains(call.key()))
              .toList());
    }

    /** Give the sites at which they have no call in common. */
    Set<String> untried() {
      Set<String> untried = sites(rest);
      untried.removeAll(sites(shared));
      return untried;
    }
  }

  private static Baseline of(RunResult first, RunResult second, Script script, Remarks remarks) {
    Overlap overlap = Overlap.of(first, second);
    List<Call> rest = overlap.rest();
    Set<String> untried = overlap.untried();
    if (!untried.isEmpty()) {
      remarks.reason(
          "The target behaves differently on each run, and some of its code could not be attacked ("
              + label(rest, untried)
              + "). Fix its source of randomness, such as a seed or a clock.");
    } else if (!rest.isEmpty()) {
      remarks.note(
          Note.Topic.UNTESTED.note(
              "Not tried: "
                  + Text.count(rest.size(), "call")
                  + " that only one clean run made, such as "
                  + rest.get(0).key().label()
                  + ". Other calls from the same lines were."));
    }
    return new Baseline(
        second,
        first,
        overlap.shared(),
        script,
        first.ownCalls().stream()
            .map(Call::key)
            .toList()
            .equals(second.ownCalls().stream().map(Call::key).toList()));
  }

  private static Set<String> sites(List<Call> calls) {
    Set<String> sites = new HashSet<>();
    for (Call call : calls) {
      if (!call.steps().isEmpty()) {
        sites.add(call.site().key());
      }
    }
    return sites;
  }

  private static String label(List<Call> calls, Set<String> sites) {
    return calls.stream()
        .filter(call -> sites.contains(call.site().key()))
        .map(call -> call.verb() + " at " + call.site().label())
        .distinct()
        .limit(3)
        .collect(joining("; "));
  }
}
