package dev.swaprace.internal.suite;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.intercept.jvm.ClassFiles;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.report.Machine;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Given;
import dev.swaprace.internal.model.secret.Secrets;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.run.sandbox.Inputs;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestProcess;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Digest all that the search of an episode depends on, but for the files that its runs read. */
public final class SearchKeys {
  /** These options decide when a search is made and how it is shown, and not what it does. */
  private static final Set<Option> OF_NO_EFFECT =
      Set.of(
          Option.NAME,
          Option.BUDGET,
          Option.JOBS,
          Option.OUT,
          Option.FAIL_FAST,
          Option.ACCEPTED,
          Option.VERBOSE);

  /**
   * The variables that name one job of a CI service or one terminal, and the properties that name
   * one fork of a build.
   */
  private static final Pattern OF_ONE_RUN =
      Pattern.compile(
          "(GITHUB|RUNNER|ACTIONS|CI|BUILDKITE|CIRCLE|SSH|TMUX|XDG_SESSION|TERM_SESSION)_.*"
              + "|BUILD_(ID|NUMBER|TAG|URL|DISPLAY_NAME)|GIT_(PREVIOUS_)?(SUCCESSFUL_)?COMMIT"
              + "|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|HOSTNAME|WINDOWID|TMUX|GPG_TTY"
              + "|OLDPWD|SHLVL|COLUMNS|LINES|_|SWAPRACE_.*|PYTEST_XDIST_.*|JEST_WORKER_ID"
              + "|VITEST_(POOL|WORKER)_ID|NODE_CHANNEL_.*"
              + "|sun\\.java\\.command|surefire\\.real\\.class\\.path|org\\.gradle\\.test\\.worker");

  /** Go's temp directory for a build. */
  private static final Pattern GO_BUILD = Pattern.compile("/go-build\\d+(/b\\d+)?");

  private static final String SCRATCH = "{scratch}";

  private final String scratch;
  private final String common;
  private final Secrets secrets;
  private final IdentityHashMap<TestProcess, String> processes = new IdentityHashMap<>();
  private final Map<String, String> paths = new ConcurrentHashMap<>();

  /** Take the command that ran the suite, and the directory that it got for this run alone. */
  public SearchKeys(
      SuiteOptions suite, ChangedFiles changed, List<String> command, String scratch) {
    this.scratch = scratch;
    Map<String, List<String>> options = new TreeMap<>(suite.toMap());
    OF_NO_EFFECT.forEach(option -> options.remove(option.key()));
    secrets = new Secrets(new Given().command(command));
    FileStates files = new FileStates();
    Machine machine = Machine.current();
    common =
        Text.digest(
            16,
            options.toString(),
            Boolean.toString(suite.toleratesCauses()),
            changed.identity(),
            suite.search().here(),
            machine.kernel() + machine.processor() + Syscall.GETEUID.call(0),
            Stream.of(Inputs.class, SearchKeys.class)
                .map(type -> files.of(new Inputs.Input(ClassFiles.path(type).toString(), true)))
                .collect(joining()));
  }

  synchronized String of(TestCase test) {
    return Text.digest(
        16, common, processes.computeIfAbsent(test.process(), this::digest), test.id());
  }

  /** Take in the calls that an episode has made in the suite's own run too. */
  String of(Candidate candidate) {
    return Text.digest(
        16,
        of(candidate.test),
        candidate.episode.toString(),
        candidate.visit.ways.entrySet().stream()
            .flatMap(
                site ->
                    site.getValue().keySet().stream()
                        .map(
                            way ->
                                site.getKey()
                                    + way.call()
                                    + (candidate.hammers ? "" : way.found())
                                    + way.guards()
                                    + way.own()))
            .sorted()
            .collect(joining("\0")));
  }

  private String digest(TestProcess process) {
    String text =
        List.of(
                process.runner(),
                process.directory(),
                process.command(),
                process.classPath(),
                lasting(process.environment()),
                lasting(process.properties()),
                new TreeMap<>(process.parameters()))
            .toString();
    return Text.digest(16, GO_BUILD.matcher(text.replace(scratch, "")).replaceAll(""));
  }

  private static Map<String, String> lasting(Map<String, String> settings) {
    Map<String, String> kept = new TreeMap<>(settings);
    kept.keySet().removeIf(name -> OF_ONE_RUN.matcher(name.replaceFirst("^env\\.", "")).matches());
    return kept;
  }

  /** Write a path as it is stored: with no secret, and the same in each run. */
  String stored(String path) {
    return paths.computeIfAbsent(
        path,
        unused ->
            Paths.within(path, scratch)
                ? SCRATCH + path.substring(scratch.length())
                : secrets.inTitle(path));
  }

  /** Give the path that a stored one stands for in this run. */
  String real(String stored) {
    return stored.startsWith(SCRATCH) ? scratch + stored.substring(SCRATCH.length()) : stored;
  }

  ScenarioReport stored(ScenarioReport report) {
    return Withholding.fromResult(report, secrets);
  }
}
