package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.model.call.TestUnderWay;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.internal.targets.runner.Adapters;
import dev.swaprace.internal.targets.runner.RunnerPlugins;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestProcess;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Feed a survey with the calls of a command's processes, other than those that the agent sees. */
public final class CommandSurvey implements CallHandler {
  /** To look for the command before each call would slow a stress test down. */
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(5);

  private final Survey survey;
  private final Sightings sightings;
  private final Lineage lineage;
  private final UnknownRunners unknown;
  private final UnreadableTests unreadable;
  private final Map<Integer, TestsOfProcess> processes = new HashMap<>();

  /** Those that have started no test: they still load, or have a runner that is not known. */
  private final Map<Integer, TestsOfProcess> strangers = new Recent<>();

  private final Map<Integer, Optional<TestsOfProcess>> owners = new Recent<>();

  /** The line that each thread was at when the garbage collector took it over. */
  private final Map<Integer, String> interrupted = new HashMap<>();

  private int leader;
  private long lookedAt = System.nanoTime();
  private boolean hasEnded;

  /** Take the real path of the command's own TMPDIR, and a directory for copies of its programs. */
  public CommandSurvey(Survey survey, String tmp, String keep) {
    this.survey = survey;
    sightings = new Sightings(survey.code(), tmp);
    lineage = new Lineage(tmp, keep);
    unknown = new UnknownRunners(survey, tmp);
    unreadable = new UnreadableTests(lineage);
  }

  @Override
  public void announced(int thread, String text) {
    RunnerPlugins.Said said = RunnerPlugins.read(text).orElse(null);
    if (said != null && said.event() == RunnerPlugins.Event.COLLECT) {
      interrupted.compute(thread, (unused, old) -> said.name().isEmpty() ? null : said.name());
      return;
    }
    int process = lineage.processOf(thread);
    if (said != null && said.event() == RunnerPlugins.Event.SETUP) {
      survey.code().addTestFile(said.file());
    } else if (said != null && !isStartedByTest(process)) {
      testsOf(process).heard(said, thread, () -> leaderOf(said));
    }
  }

  private Optional<TestProcess> leaderOf(RunnerPlugins.Said said) {
    return lineage
        .of(said.leader())
        .map(Lineage.Started::again)
        .map(process -> said.command().isEmpty() ? process : process.startedBy(said.command()))
        .flatMap(process -> Adapters.named(said.runner()).map(process::runBy));
  }

  /** A test may start a runner of its own, whose tests are not the suite's. */
  private boolean isStartedByTest(int process) {
    return !processes.containsKey(process)
        && above(process).filter(TestsOfProcess::isInTest).isPresent();
  }

  private TestsOfProcess testsOf(int process) {
    return processes.computeIfAbsent(
        process,
        unused -> {
          owners.clear();
          lineage.of(process).ifPresent(unknown::forget);
          return Objects.requireNonNullElseGet(
              strangers.remove(process), () -> new TestsOfProcess(survey));
        });
  }

  /** A runner that has run no test starts processes which run the tests themselves. */
  private Optional<TestsOfProcess> ownerOf(int process) {
    return Optional.ofNullable(processes.get(process))
        .or(() -> above(process).filter(TestsOfProcess::hasBegun));
  }

  private Optional<TestsOfProcess> above(int process) {
    return Lineage.upFrom(process).mapToObj(processes::get).filter(Objects::nonNull).findFirst();
  }

  @Override
  public @Nullable Call before(Request request, int thread, SiteSource source) {
    leader = leader == 0 ? thread : leader;
    lineage.saw(request, thread);
    int process = lineage.processOf(thread);
    TestsOfProcess owner =
        processes.isEmpty() ? null : owners.computeIfAbsent(process, this::ownerOf).orElse(null);
    Sighting call =
        owner != null && owner.repeats().canSkip(request, thread)
            ? null
            : sightings.of(request, thread, source);
    if (call == null
        || isNativeFinalizer(call.site(), thread)
        || unreadable.saw(call, process, processes.containsKey(process))
        || isGivenByStack(call, source.test())) {
      return null;
    }
    if (owner != null) {
      Optional<String> unusedSite = owner.saw(call, source.asker(thread));
    } else {
      sawOfStranger(call, process);
    }
    return null;
  }

  /** Give a call to the test that its stack names, if it names one of the suite's. */
  private boolean isGivenByStack(Sighting call, @Nullable TestUnderWay named) {
    if (named == null || isStartedByTest(named.process())) {
      return false;
    }
    String file = survey.code().testFileOf(call.site()).orElse("");
    Optional<TestCase> test =
        lineage
            .of(named.process())
            .flatMap(
                started -> Adapters.testOf(named, file, started.again(), survey.code().here()));
    test.ifPresent(known -> testsOf(named.process()).saw(call, known, named.name().contains("/")));
    return test.isPresent();
  }

  private void sawOfStranger(Sighting call, int process) {
    boolean ofTests = survey.code().testFileOf(call.site()).isPresent();
    Optional<Lineage.Started> started = lineage.of(process);
    if (ofTests) {
      started.ifPresent(unknown::ranTestCode);
    }
    if (ofTests || isTheProjects(call.site())) {
      strangers
          .computeIfAbsent(process, unused -> new TestsOfProcess(survey))
          .saw(call, 0)
          .ifPresent(site -> started.ifPresent(known -> unknown.reached(known, site)));
    }
  }

  /** A database that is closed as garbage removes its journal, under whichever line is running. */
  private boolean isNativeFinalizer(Site site, int thread) {
    String line = interrupted.get(thread);
    return line != null
        && site.frames().stream()
            .filter(frame -> frame.language() == Language.PYTHON)
            .limit(1)
            .anyMatch(frame -> frame.label().equals(line));
  }

  /** Outside a test, a shell script is what starts the tests, and code elsewhere is a tool. */
  private boolean isTheProjects(Site site) {
    return site.users()
        .filter(frame -> frame.language() != Language.SHELL)
        .filter(frame -> !survey.code().isInstalledScript(frame))
        .map(Frame::path)
        .filter(path -> Paths.within(path, survey.code().here()))
        .isPresent();
  }

  /** Nothing is attacked here. What cannot be seen shows when its test is run again. */
  @Override
  public void gap(String reason) {}

  /** A daemon that the command leaves behind would be waited for without end. */
  @Override
  public boolean exhausted() {
    long now = System.nanoTime();
    if (leader != 0 && now - lookedAt > BETWEEN_LOOKS.toNanos()) {
      lookedAt = now;
      hasEnded = !Fs.lstat("/proc/" + leader).exists();
    }
    return hasEnded;
  }

  /** Learn that the command has ended, and list why the survey proves less than it should. */
  public List<String> end() {
    processes.values().forEach(TestsOfProcess::end);
    unknown.end();
    return unreadable.reasons();
  }
}
