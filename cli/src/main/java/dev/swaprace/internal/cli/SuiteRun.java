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
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.suite.JvmSurvey;
import dev.swaprace.internal.targets.suite.RunnerPlugins;
import dev.swaprace.internal.targets.suite.ScriptSurvey;
import dev.swaprace.internal.targets.suite.Survey;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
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

  final Survey survey;
  private final Launch launch;
  private final String program;
  private final Workspace scratch;
  private final List<String> problems = new ArrayList<>();
  private Duration time = Duration.ZERO;
  private boolean passed;
  private volatile Runnable stop = () -> {};

  SuiteRun(List<String> command, SuiteOptions suite) {
    Arch.requireSupported();
    Map<String, String> environment = Launch.inheritedEnvironment();
    String here = suite.search().here();
    launch =
        new Launch(
            Launch.find(command.get(0), environment, here), command, environment, here, true);
    program = Paths.leaf(command.get(0));
    survey = new Survey(suite.code());
    scratch =
        new Workspace(
            Options.none()
                .with(
                    Option.SANDBOX_DIR,
                    Objects.requireNonNullElse(
                        suite.search().path(Option.SANDBOX_DIR),
                        System.getProperty("java.io.tmpdir", "/tmp"))));
    try {
      suite.requireConfinement(scratch);
    } catch (RuntimeException e) {
      scratch.close();
      throw e;
    }
  }

  /** Run all its tests, or where the runner allows it, little more than one. */
  void run(Example.@Nullable Test only) throws InterruptedException {
    String journals = directory("jvms");
    String flag = AgentFlag.start() + "survey=" + journals;
    String type =
        only == null || !only.name().matches("(?s)[\\w.$]+#.*")
            ? ""
            : only.name().replaceFirst("(?s)[$#].*", "");
    long start = System.nanoTime();
    int code;
    if (GRADLE.matcher(program).matches()) {
      code = plain(with("--init-script", gradleScript(flag, type)));
    } else if (JVM.matcher(program).matches()) {
      code =
          plain(
              AgentFlag.addTo(
                  MAVEN.matcher(program).matches() && !type.isEmpty()
                      ? with(
                          "-Dtest=" + type + "," + type + "$*",
                          "-Dsurefire.failIfNoSpecifiedTests=false",
                          "-DfailIfNoTests=false")
                      : launch,
                  flag));
    } else {
      code = intercepted(AgentFlag.addTo(launch, flag), only);
    }
    time = Duration.ofNanos(System.nanoTime() - start);
    scratch.requireOpen();
    passed = code == 0;
    if (!passed) {
      problems.add(
          "The command exited with "
              + code
              + " with no attack, so nothing was raced. Make it succeed.");
    }
    problems.addAll(JvmSurvey.read(journals, survey));
  }

  private String directory(String name) {
    Trees.mkdir(scratch.file(name), 0700);
    return scratch.file(name);
  }

  private Launch with(String... options) {
    List<String> words = new ArrayList<>(launch.arguments());
    words.addAll(1, List.of(options));
    return new Launch(launch.program(), words, launch.environment(), launch.directory(), true);
  }

  /**
   * A daemon that is running takes no agent from the environment, and tests that are up to date
   * would not run.
   */
  private String gradleScript(String flag, String type) {
    String script =
        """
        allprojects {
          tasks.withType(Test).configureEach {
            jvmArgumentProviders.add({ -> [%s] } as CommandLineArgumentProvider)
            outputs.upToDateWhen { false }
            outputs.cacheIf { false }
            if (%s) {
              filter.includeTestsMatching(%2$s + '*')
              filter.failOnNoMatchingTests = false
            }
          }
        }
        """
            .formatted(groovy(flag), groovy(type));
    Pinned.writeFile(scratch.file("init.gradle"), script.getBytes(UTF_8), 0644, 0, 0);
    return scratch.file("init.gradle");
  }

  private static String groovy(String text) {
    return "new String('"
        + Base64.getEncoder().encodeToString(text.getBytes(UTF_8))
        + "'.decodeBase64(), 'UTF-8')";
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

  private int intercepted(Launch command, Example.@Nullable Test only) {
    String tmp = directory("tmp");
    Map<String, String> environment =
        RunnerPlugins.loaded(command.environment(), directory("plug-ins"));
    environment.put("TMPDIR", tmp);
    if (only != null) {
      environment.put(RunnerPlugins.ONLY, only.id());
    }
    ScriptSurvey handler = new ScriptSurvey(survey, tmp);
    ProcessInterceptor.selfTest(scratch.sessions());
    try (Binaries binaries = new Binaries();
        Input none = Input.none()) {
      ProcessInterceptor.Exit exit =
          ProcessInterceptor.run(
              command.with(environment),
              none,
              handler,
              new Stacks(binaries, true, scratch.directory()),
              Duration.ofDays(365),
              scratch.sessions());
      handler.end();
      if (!exit.output().isEmpty()) {
        problems.add(exit.output() + ".");
      }
      return exit.code();
    }
  }

  boolean passed() {
    return passed;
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
