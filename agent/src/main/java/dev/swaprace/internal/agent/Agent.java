package dev.swaprace.internal.agent;

import dev.swaprace.internal.audit.Auditor;
import dev.swaprace.internal.intercept.jvm.JvmInterceptor;
import dev.swaprace.internal.journal.Journal;
import dev.swaprace.internal.journal.Journals;
import dev.swaprace.internal.journal.ProcessId;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.project.BuildTool;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.List;

/** Put the agent's parts together. */
public final class Agent {
  static final int BAD_USAGE = 2;
  private static final List<String> TEST_FORKS = List.of("surefire", "GradleWorkerMain");

  private Agent() {}

  /**
   * Start to audit, or to survey tests. Only a wrong option stops the host, and that before it has
   * begun.
   */
  public static void start(String optionText, Instrumentation instrumentation) {
    try {
      if (optionText.startsWith(TestAgent.SURVEY)) {
        TestAgent.survey(optionText.substring(TestAgent.SURVEY.length()), instrumentation);
      } else if (AgentOptions.asksToRace(optionText)) {
        Options search = AgentOptions.ofRace(optionText).search();
        Accepted unusedButChecked = Accepted.of(search);
        AgentRace.requireOwn(BuildTool.out(search));
        TestAgent.race(optionText, build(""), instrumentation);
      } else {
        AgentOptions options = AgentOptions.parse(optionText);
        start(options, join(options), instrumentation);
      }
    } catch (UsageException e) {
      StandardError.say(String.valueOf(e.getMessage()));
      Runtime.getRuntime().halt(BAD_USAGE);
    }
  }

  private static void start(
      AgentOptions options, Journal journal, Instrumentation instrumentation) {
    Auditor auditor = new Auditor(options.watch());
    Observer observer =
        new Observer(auditor, new Attribution(options.include(), options.exclude()), journal);
    Publisher publisher = new Publisher(options, auditor, journal, observer);
    if (!LastHook.add(instrumentation, publisher::atExit)) {
      auditor.note(
          "This JDK has no last shutdown hook, so calls in the host's own hooks may be missing.");
    }
    try {
      JvmInterceptor.Subscription unusedUntilTheEnd =
          JvmInterceptor.install(() -> instrumentation).listen(observer);
    } catch (RuntimeException | LinkageError e) {
      observer.fail(e);
    }
    if (options.reports()) {
      // In the JVM's own group, where a host that counts or joins its threads does not meet it.
      Thread thread =
          new Thread(
              Thread.currentThread().getThreadGroup().getParent(),
              publisher::whileRunning,
              "swaprace-agent");
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Give the path of the agent's jar, which is its class loader's name. */
  static String jar() {
    return Agent.class.getClassLoader().getName();
  }

  private static Journal join(AgentOptions options) {
    Journals.requireOwn(options.out());
    try (Journals journals = new Journals(options.out())) {
      return journals.join(build(options.run()));
    } catch (IOException e) {
      throw new UsageException(
          "Cannot write to "
              + options.out()
              + ": "
              + FileErrors.describe(e)
              + ". Name another directory with out=DIR.",
          e);
    }
  }

  /** Name the build. The test JVMs that one Maven or Gradle process forks are one build. */
  private static String build(String run) {
    if (!run.isEmpty()) {
      return run;
    }
    String command = System.getProperty("sun.java.command", "");
    for (String mark : TEST_FORKS) {
      if (command.contains(mark)) {
        return ProcessId.current().javaAncestor().label();
      }
    }
    return ProcessId.current().label();
  }
}
