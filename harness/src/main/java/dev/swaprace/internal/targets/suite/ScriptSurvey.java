package dev.swaprace.internal.targets.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Feed a survey with the calls of a command whose tests pytest or Node runs. */
public final class ScriptSurvey implements CallHandler {
  private static final int MAX_ANCESTORS = 64;

  /** Hold what is known of a process. */
  private final class Running {
    final Survey.Reader reader = survey.new Reader();
    final Map<String, TestCase> tests = new HashMap<>();
    final Map<String, Long> starts = new HashMap<>();
    @Nullable TestProcess process;
    @Nullable TestCase current;
    Repeats repeats = new Repeats();
    boolean hasBegun;
  }

  private final Survey survey;
  private final Sightings sightings;
  private final Map<Integer, Running> processes = new HashMap<>();

  /** Those that have started no test: they still load, or have a runner that is not known. */
  private final Map<Integer, Running> strangers = new Recent<>();

  private final Map<Integer, Optional<Running>> threads = new Recent<>();

  /** The line that each thread was at when the garbage collector took it over. */
  private final Map<Integer, String> interrupted = new HashMap<>();

  private int leader;

  /** Take the real path of the command's own TMPDIR. */
  public ScriptSurvey(Survey survey, String tmp) {
    this.survey = survey;
    sightings = new Sightings(survey.code(), tmp);
  }

  @Override
  public void announced(int thread, String text) {
    RunnerPlugins.Said said = RunnerPlugins.read(text).orElse(null);
    if (said != null && said.event() == RunnerPlugins.Event.COLLECT) {
      interrupted.compute(thread, (unused, old) -> said.name().isEmpty() ? null : said.name());
      return;
    }
    int id = Fs.processOf(thread);
    // A test may start a runner of its own, whose tests are not the suite's.
    if (said == null || above(Fs.parentOf(id)).filter(outer -> outer.current != null).isPresent()) {
      return;
    }
    Running running =
        processes.computeIfAbsent(
            id, unused -> Objects.requireNonNullElseGet(strangers.remove(id), Running::new));
    threads.clear();
    said.process().forEach(process -> running.process = process);
    if (said.event() == RunnerPlugins.Event.START
        && running.process != null
        && !said.id().isEmpty()) {
      running.current =
          running.reader.started(said.id(), said.name(), said.file(), running.process);
      running.tests.put(said.id(), running.current);
      running.repeats = new Repeats();
      running.hasBegun = true;
      running.starts.put(said.id(), System.nanoTime());
    }
    TestCase ended =
        said.event() == RunnerPlugins.Event.END ? running.tests.remove(said.id()) : null;
    if (ended != null) {
      running.reader.ended(
          ended,
          said.outcome(),
          (System.nanoTime() - requireNonNull(running.starts.remove(said.id()))) / 1_000_000);
      running.current =
          running.tests.containsKey(running.current == null ? "" : running.current.id())
              ? running.current
              : null;
    }
  }

  /** A runner that has run no test starts processes which run the tests themselves. */
  private Optional<Running> ownerOf(int process) {
    return Optional.ofNullable(processes.get(process))
        .or(() -> above(process).filter(outer -> outer.hasBegun));
  }

  private Optional<Running> above(int process) {
    return IntStream.iterate(process, at -> at > 1, Fs::parentOf)
        .limit(MAX_ANCESTORS)
        .mapToObj(processes::get)
        .filter(Objects::nonNull)
        .findFirst();
  }

  @Override
  public @Nullable Call before(Request request, int thread, SiteSource source) {
    leader = leader == 0 ? thread : leader;
    Running running =
        processes.isEmpty()
            ? null
            : threads.computeIfAbsent(thread, unused -> ownerOf(Fs.processOf(thread))).orElse(null);
    Sighting call =
        running != null && running.repeats.canSkip(request, thread)
            ? null
            : sightings.of(request, thread, source);
    if (call == null || isNativeFinalizer(call.site(), thread)) {
      return null;
    }
    if (running != null) {
      running.repeats.read();
      running.reader.saw(running.current, call);
    } else if (isTheProjects(call.site())) {
      strangers
          .computeIfAbsent(Fs.processOf(thread), unused -> new Running())
          .reader
          .saw(null, call);
    }
    return null;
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
        .filter(
            frame ->
                frame.language() != Language.SHELL
                    || site.frames().stream().anyMatch(each -> each.file().endsWith(".bats")))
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
    return leader != 0 && !Fs.lstat("/proc/" + leader).exists();
  }

  /** Learn that the command has ended. */
  public void end() {
    processes.values().forEach(running -> running.reader.end());
  }
}
