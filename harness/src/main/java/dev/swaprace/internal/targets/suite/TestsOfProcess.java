package dev.swaprace.internal.targets.suite;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.internal.targets.runner.RunnerPlugins;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestProcess;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Know which tests one process is running, and give each of its calls to one of them. */
final class TestsOfProcess {
  /** Hold one test that has started. */
  private static final class Open {
    final TestCase test;
    final int thread;
    final long start = System.nanoTime();
    long latestCall = start;

    Open(TestCase test, int thread) {
      this.test = test;
      this.thread = thread;
    }
  }

  private final Survey survey;
  private final Survey.Reader reader;
  private final Map<String, Open> open = new LinkedHashMap<>();

  /**
   * Maps a directory, or a file in none of those, to the test that made it, among those that stacks
   * name.
   */
  private final Map<String, Open> makers = new Recent<>();

  /** The one of those in which each other thread has last worked. */
  private final Map<Integer, String> directories = new Recent<>();

  private @Nullable Open latestNamed;

  private final Map<Integer, TestProcess> processOfThread = new HashMap<>();
  private Repeats repeats = new Repeats();
  private boolean hasBegun;

  TestsOfProcess(Survey survey) {
    this.survey = survey;
    reader = survey.new Reader();
  }

  /** Say whether it has started a test, so that its children work for its tests. */
  boolean hasBegun() {
    return hasBegun;
  }

  boolean isInTest() {
    return !open.isEmpty();
  }

  Repeats repeats() {
    return repeats;
  }

  /** Take what a plug-in says, and how its leading process was started. */
  void heard(RunnerPlugins.Said said, int thread, Supplier<Optional<TestProcess>> leader) {
    if (!said.command().isEmpty() || !processOfThread.containsKey(thread)) {
      leader.get().ifPresent(known -> processOfThread.put(thread, known));
    }
    TestProcess process = processOfThread.get(thread);
    if (said.event() == RunnerPlugins.Event.START && process != null && !said.id().isEmpty()) {
      open.remove(said.id());
      start(new TestCase(said.id(), said.name(), said.file(), process), thread);
    }
    Open ended = said.event() == RunnerPlugins.Event.END ? open.remove(said.id()) : null;
    if (ended != null) {
      long own = NANOSECONDS.toMillis(System.nanoTime() - ended.start);
      reader.ended(
          ended.test, said.outcome(), own + Objects.requireNonNullElse(said.sharedMillis(), 0));
    }
  }

  private Open start(TestCase test, int thread) {
    Open started =
        new Open(reader.started(test.id(), test.name(), test.file(), test.process()), thread);
    open.put(test.id(), started);
    repeats = new Repeats();
    hasBegun = true;
    return started;
  }

  /**
   * Take a call whose stack names its test.
   *
   * @param inSubtest whether others of that test may run beside it
   */
  void saw(Sighting call, TestCase test, boolean inSubtest) {
    latestNamed = Objects.requireNonNullElseGet(open.get(test.id()), () -> start(test, 0));
    String path = call.paths().get(0);
    if (call.request().creates()
        && call.kinds().get(0) == Kind.MISSING
        && (call.request().operation() == Operation.MKDIR
            || Paths.upFrom(path).noneMatch(makers::containsKey))) {
      makers.put(path, latestNamed);
    }
    give(call, latestNamed, inSubtest ? List.of(latestNamed) : List.of());
  }

  /**
   * Take any other call.
   *
   * @param thread the one whose code asked for it
   * @return its site, if that needs racing and no test was under way
   */
  Optional<String> saw(Sighting call, int thread) {
    if (latestNamed != null) {
      Open guess = directoryOf(call, thread).map(makers::get).orElse(latestNamed);
      give(call, guess, List.of(guess));
      return Optional.empty();
    }
    List<Open> ofThread = open.values().stream().filter(each -> each.thread == thread).toList();
    List<Open> possible =
        processOfThread.containsKey(thread) ? ofThread : List.copyOf(open.values());
    if (possible.isEmpty()) {
      repeats.read();
      return reader.saw(null, call).filter(survey::needsRacing);
    }
    give(call, possible.get(possible.size() - 1), possible.size() > 1 ? possible : List.of());
    return Optional.empty();
  }

  /**
   * Find the directory of the test that a thread with no test on its stack works for. Whoever
   * resolves a path there also looks at those above it, which other tests may have made.
   */
  private Optional<String> directoryOf(Sighting call, int thread) {
    String earlier = directories.get(thread);
    if (earlier != null && call.request().checks() && Paths.within(earlier, call.paths().get(0))) {
      return Optional.of(earlier);
    }
    Optional<String> own =
        call.paths().stream().flatMap(Paths::upFrom).filter(makers::containsKey).findFirst();
    own.ifPresent(directory -> directories.put(thread, directory));
    return own;
  }

  private void give(Sighting call, Open to, List<Open> unsure) {
    repeats.read();
    to.latestCall = System.nanoTime();
    if (reader.saw(to.test, call).isPresent()) {
      repeats.wasOf(survey.log(to.test));
      unsure.forEach(each -> survey.log(each.test).mayBeMixed = true);
    }
  }

  /** Learn that the command has ended. A stack does not show how its test ends. */
  void end() {
    if (latestNamed != null) {
      for (Open each : open.values()) {
        survey.log(each.test).isOutcomeKnown = false;
        reader.ended(
            each.test, TestCase.Outcome.PASSED, NANOSECONDS.toMillis(each.latestCall - each.start));
      }
    }
    reader.end();
  }
}
