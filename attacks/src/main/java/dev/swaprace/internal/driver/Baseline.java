package dev.swaprace.internal.driver;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.intercept.stack.NodeStack;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.options.ClassPath;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Host;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.Stamps;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.worker.UsersJdk;
import dev.swaprace.model.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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
  private static final int OUTPUT_LINES = 20;

  /**
   * Warm up, then run clean twice. If that gives nothing to plan from, the remarks get the reason.
   */
  public static Baseline take(Runner runner, ScenarioDefinition definition, Remarks remarks) {
    RunResult warmUp = warmUp(runner, definition, remarks);
    if (failed(warmUp, runner, definition, remarks, "The clean run")) {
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
      played = first.ending().succeeded() ? runner.runClean() : played;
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
      if (failed(first, runner, definition, remarks, "A repeat of the clean run")
          || failed(second, runner, definition, remarks, "A repeat of the clean run")) {
        return new Baseline(second, first, List.of(), new Script(), false);
      }
      Set<String> recurring = new HashSet<>(first.names().keySet());
      recurring.retainAll(second.names().keySet());
      recurring.removeIf(Stamps::holdsTime);
      if (known.addAll(recurring) && attempt < 3) {
        continue;
      }
      second.fixture().keySet().forEach(name -> recurring.remove(name.leaf()));
      runner.know(Names.Known.of(known, recurring));
      Baseline baseline = of(first, second, played.script(), remarks);
      runner.know(baseline);
      if (!onlyAtFirst.isEmpty()) {
        remarks.reason(
            "The target made calls in its first run that it never made again ("
                + label(warmUp.trace(), onlyAtFirst)
                + "), so they were not attacked. Reset what it remembers before each run.");
      } else {
        MisaimedTarget.check(second, definition, remarks);
      }
      noteElsewhere(second, definition, remarks);
      return baseline;
    }
  }

  /** Make the first run, and make it again if Swaprace's own set-up may be why it failed. */
  private static RunResult warmUp(Runner runner, ScenarioDefinition definition, Remarks remarks) {
    RunResult run = firstRun(runner);
    if (run.ending().succeeded()
        || run.ending().status() == Ending.Status.TIMED_OUT
        || definition.origin().from() != Origin.From.CHECK
        || definition.options().has(Option.CWD)
        || !runner.startHere()) {
      return run;
    }
    // A command that someone types may name its script, module or makefile by a relative path.
    RunResult here = firstRun(runner);
    if (here.ending().succeeded()) {
      remarks.note(
          "The command failed in an empty directory, so each run started in yours. Whatever it"
              + " changed there went to a private copy.");
    } else if (!here.ending().output().equals(run.ending().output())) {
      // Either failure may be the one that tells, since the private copy can cause the second.
      remarks.note("In an empty directory, the command " + run.ending().detail() + ".");
      noteOutput(run, remarks);
      remarks.note("It then failed in your directory too, with its changes in a private copy.");
    }
    return here;
  }

  private static void noteOutput(RunResult run, Remarks remarks) {
    List<String> lines = run.ending().output().strip().lines().toList();
    for (String line : lines.subList(Math.max(0, lines.size() - OUTPUT_LINES), lines.size())) {
      remarks.note("Output: " + Text.shortened(line, 300));
    }
  }

  private static RunResult firstRun(Runner runner) {
    RunResult run = runner.run(Schedule.CLEAN, Plan.Purpose.CLEAN);
    // Node's permission model refuses the script that gives its stacks, and a very old Node cannot
    // read it.
    if (!run.ending().succeeded()
        && Stream.of(NodeStack.SCRIPT, "ERR_ACCESS_DENIED", "NODE_OPTIONS")
            .anyMatch(run.ending().output()::contains)) {
      runner.preloadNothing();
      return runner.run(Schedule.CLEAN, Plan.Purpose.CLEAN);
    }
    return run;
  }

  /**
   * List the sites that did work in the warm-up which no later run does. One-time code may share
   * its site with other code, so opens and changes are counted too.
   */
  private static Set<String> onlyAtFirst(RunResult warmUp, RunResult first, RunResult second) {
    Set<String> sites = sites(warmUp.trace());
    sites.removeAll(sites(first.trace()));
    sites.removeAll(sites(second.trace()));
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
    return run.trace().stream()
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
    Set<String> expected = work(shared);
    // A server that an attack has put on its guard may make further checks.
    boolean exactly = ordered && clean.host() == Host.SERVER;
    return IntStream.range(0, 3)
        .anyMatch(
            attempt ->
                runner.runCleanInEach(decidesVerdict && attempt == 0).stream()
                    .map(run -> work(run.trace()))
                    .allMatch(
                        done ->
                            done.containsAll(expected)
                                && (!exactly || work(clean.trace()).containsAll(done))));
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

  private static Baseline of(RunResult first, RunResult second, Script script, Remarks remarks) {
    Set<CallKey> inFirst = first.trace().stream().map(Call::key).collect(toSet());
    Set<CallKey> inSecond = second.trace().stream().map(Call::key).collect(toSet());
    List<Call> shared =
        second.trace().stream().filter(call -> inFirst.contains(call.key())).toList();
    List<Call> rest =
        Stream.concat(first.trace().stream(), second.trace().stream())
            .filter(call -> !inFirst.contains(call.key()) || !inSecond.contains(call.key()))
            .toList();
    Set<String> untried = sites(rest);
    untried.removeAll(sites(shared));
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
        shared,
        script,
        first.trace().stream()
            .map(Call::key)
            .toList()
            .equals(second.trace().stream().map(Call::key).toList()));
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

  private static boolean failed(
      RunResult run, Runner runner, ScenarioDefinition definition, Remarks remarks, String which) {
    run.gaps().forEach(remarks::reason);
    run.notes().forEach(remarks::note);
    if (run.gaps().isEmpty() && !run.ending().succeeded()) {
      remarks.reason(
          which
              + " "
              + run.ending().detail()
              + ", with no attack. "
              + remedy(run.ending(), run.host(), runner.stage.startsHere(), definition));
    }
    if (!run.ending().succeeded() && (run.gaps().isEmpty() || run.host() == Host.SERVER)) {
      noteOutput(run, remarks);
    }
    return remarks.hasReasons();
  }

  private static String remedy(
      Ending ending, Host host, boolean startedHere, ScenarioDefinition definition) {
    if (ending.status() == Ending.Status.TIMED_OUT) {
      return "Make it end sooner, or raise --timeout.";
    }
    if (ending.detail().contains("OutOfMemoryError")) {
      return "Give the worker a larger heap, as with --jvm-arg -Xmx2g.";
    }
    String missing = ClassPath.of(definition.options()).diagnosis();
    if (missing.isEmpty() && definition.options().has(Option.JAVA)) {
      missing = UsersJdk.complaint();
    }
    if (!missing.isEmpty() && ending.detail().matches(".*(NoClassDefFound|ClassNotFound).*")) {
      return missing;
    }
    if (host != Host.SERVER
        && definition.origin().arguments().stream()
            .anyMatch(argument -> argument.contains(Lane.PORT))) {
      return "{port} stands for a port only in a scenario with a server: add the key server.";
    }
    boolean fromFile = definition.origin().from() == Origin.From.FILE;
    String directory =
        fromFile ? Paths.parent(definition.origin().source()) : definition.options().here();
    for (String argument :
        definition.origin().arguments().stream()
            .skip(definition.options().has(Option.JAVA) ? 0 : 1)
            .toList()) {
      if (!startedHere
          && !argument.isEmpty()
          && !argument.startsWith("/")
          && Fs.stat(directory + "/" + argument).exists()) {
        return "Each run starts in a fresh directory: write "
            + (fromFile ? "{dir}/" : "{here}/")
            + argument
            + " if you mean your own "
            + argument
            + ".";
      }
    }
    return "Make it succeed on the fixture"
        + (ending.thrown() == null && ending.detail().startsWith("exited")
            ? ", or give its exit code with --expect-exit."
            : ".");
  }

  private static void noteElsewhere(
      RunResult clean, ScenarioDefinition definition, Remarks remarks) {
    Map<String, String> examples = new TreeMap<>();
    for (String path : clean.elsewhere()) {
      examples.putIfAbsent(path.startsWith("/") ? Paths.parent(path) : path.split("/")[0], path);
    }
    examples.keySet().stream()
        .filter(
            place ->
                examples.keySet().stream()
                    .noneMatch(other -> !other.equals(place) && Paths.within(place, other)))
        .limit(5)
        .forEach(
            place -> {
              boolean java = definition.options().has(Option.JAVA);
              String remedy =
                  switch (place) {
                    case "<tmp>" -> "leave out --no-tmp";
                    case "<home>" ->
                        "run again with "
                            + (java ? "--jvm-arg '-Duser.home={root}'" : "--env 'HOME={root}'");
                    case "<cwd>" -> "run again with --cwd '{root}'";
                    case "<root>" -> "give the target {root}/sub in the place of {root}";
                    default ->
                        "point the target at {root} in its place, with --reach sticky if it is"
                            + " shared";
                  };
              remarks.note(
                  Note.Topic.UNTESTED.note(
                      "The clean run also wrote to "
                          + (place.equals("<root>") ? "the root's parent" : place)
                          + ", which was not attacked. To test that, "
                          + remedy
                          + "."));
            });
  }
}
