package dev.swaprace.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.intercept.process.Input;
import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.suite.SuiteOptions;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.runner.Adapters;
import dev.swaprace.internal.targets.runner.PluginKeeper;
import dev.swaprace.internal.targets.runner.RunnerPlugins;
import dev.swaprace.internal.targets.suite.CommandSurvey;
import dev.swaprace.internal.targets.suite.JvmSurvey;
import dev.swaprace.internal.targets.suite.Survey;
import dev.swaprace.internal.targets.worker.JvmTests;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Run a project's test command once, as it is, and survey it. The plug-ins stay on disk until this
 * is closed.
 */
final class SuiteRun implements AutoCloseable {
  private static final Pattern MAVEN = Pattern.compile("mvn[wd]?");
  private static final Pattern GRADLE = Pattern.compile("gradlew?");

  /** These need no other interceptor than the agent. */
  private static final Pattern JVM = Pattern.compile("mvn[wd]?|gradlew?|java|ant|sbt");

  /** The start of the name of the empty journal that the agent's stand-in for Java 8 leaves. */
  private static final String TOO_OLD = "too-old-";

  final Survey survey;
  private final Launch launch;
  private final String program;
  private final Workspace scratch;
  private final List<String> problems = new ArrayList<>();
  private Duration time = Duration.ZERO;

  private volatile Runnable stop = () -> {};

  SuiteRun(List<String> command, SuiteOptions suite, Map<String, String> environment) {
    Arch.requireSupported();

    String here = suite.search().here();
    launch =
        new Launch(
            Launch.find(command.get(0), environment, here), command, environment, here, true);
    program = Paths.leaf(command.get(0));
    survey = new Survey(suite.code());
    scratch = scratchFor(suite);
    try {
      suite.requireConfinement(scratch);
    } catch (RuntimeException e) {
      scratch.close();
      throw e;
    }
  }

  /** Claim a directory that a build can work in, which a tmpfs may be too small for. */
  static Workspace scratchFor(SuiteOptions suite) {
    return new Workspace(
        Options.none()
            .with(
                Option.SANDBOX_DIR,
                Objects.requireNonNullElse(
                    suite.search().path(Option.SANDBOX_DIR),
                    System.getProperty("java.io.tmpdir", "/tmp"))));
  }

  /** Run all its tests, or where the runner allows it, little more than one. */
  void run(Example.@Nullable Test only) throws InterruptedException {
    String journals = directory("jvms");
    String flag = AgentFlag.start() + "survey=" + journals;
    List<String> words = launch.arguments().subList(1, launch.arguments().size());
    long start = System.nanoTime();
    int code;
    if (GRADLE.matcher(program).matches()) {
      code = plain(with(BuildSwitches.ofGradle(scratch.file("init.gradle"), flag, only)));
    } else {
      Launch command =
          MAVEN.matcher(program).matches() ? with(BuildSwitches.ofMaven(words, only)) : launch;
      List<String> flags =
          only == null
              ? List.of(flag)
              : List.of(flag, "-D" + JvmTests.ONLY + "=" + URLEncoder.encode(only.id(), UTF_8));
      code =
          JVM.matcher(program).matches()
              ? plain(AgentFlag.addTo(command, flags))
              : intercepted(AgentFlag.addTo(command, flags), flags, only);
    }
    time = Duration.ofNanos(System.nanoTime() - start);
    scratch.requireOpen();
    if (code != 0) {
      survey.failedAsAWhole(
          "The command exited with "
              + code
              + " with no attack, so some tests may have failed or not run. Make it succeed.");
    }
    for (String name : Fs.names(journals)) {
      if (name.startsWith(TOO_OLD)) {
        problems.add(
            "Tests ran on Java "
                + name.substring(TOO_OLD.length())
                + ", where Swaprace cannot follow them, so they were not raced. Run them on Java 17"
                + " or later. They may still be compiled for an older one.");
      }
    }
    problems.addAll(JvmSurvey.read(journals, survey));
  }

  private String directory(String name) {
    Trees.mkdir(scratch.file(name), 0700);
    return scratch.file(name);
  }

  private Launch with(List<String> options) {
    List<String> words = new ArrayList<>(launch.arguments());
    words.addAll(1, options);
    return new Launch(launch.program(), words, launch.environment(), launch.directory(), true);
  }

  private int plain(Launch command) throws InterruptedException {
    try {
      Process process = AgentFlag.run(command);
      stop = process::destroy;
      return process.waitFor();
    } catch (IOException e) {
      throw new UsageException(
          "Cannot run " + program + ": " + FileErrors.describe(e) + ". Check the command.", e);
    }
  }

  private int intercepted(Launch command, List<String> flags, Example.@Nullable Test only) {
    String tmp = directory("tmp");
    String plugins = directory("plug-ins");
    Map<String, String> environment = RunnerPlugins.loaded(command.environment(), plugins);
    environment.put("TMPDIR", tmp);
    Launch followed =
        only == null
            ? command.with(environment)
            : Adapters.narrowed(command.with(environment), only.id());
    CommandSurvey handler = new CommandSurvey(survey, tmp, directory("programs"));
    ProcessInterceptor.selfTest(scratch.sessions());
    try (Binaries binaries = new Binaries();
        Input none = Input.none()) {
      ProcessInterceptor.Exit exit =
          ProcessInterceptor.run(
              followed,
              none,
              new PluginKeeper(handler, plugins, AgentFlag.quoted(flags), followed.environment()),
              new Stacks(binaries, true, scratch.directory()),
              Duration.ofDays(365),
              scratch.sessions());
      problems.addAll(handler.end());
      if (!exit.output().isEmpty()) {
        problems.add(exit.output() + ".");
      }
      return exit.code();
    }
  }

  /** Give the directory that this run of the command has got for itself. */
  String scratch() {
    return scratch.directory();
  }

  Duration time() {
    return time;
  }

  /** List why the survey proves less than it should. */
  List<String> problems() {
    return List.copyOf(problems);
  }

  void stop() {
    stop.run();
  }

  @Override
  public void close() {
    scratch.close();
  }
}
