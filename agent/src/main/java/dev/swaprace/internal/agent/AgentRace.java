package dev.swaprace.internal.agent;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.journal.Journals;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.merge.SuiteParts;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.project.BuildTool;
import dev.swaprace.internal.project.Provenance;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.render.OwnFile;
import dev.swaprace.internal.render.ReportFiles;
import dev.swaprace.internal.run.Trouble;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.suite.ChangedFiles;
import dev.swaprace.internal.suite.SuiteOptions;
import dev.swaprace.internal.suite.SuiteSearch;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.linux.Daemons;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.JvmSurvey;
import dev.swaprace.internal.targets.suite.Survey;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Race the tests that one JVM ran under the option {@code race}, and write the reports of its
 * build.
 */
public final class AgentRace {
  static final int INCONCLUSIVE = 3;

  private AgentRace() {}

  /**
   * Take the agent's options, the survey's directory, the build's name, the tests' time and their
   * origin.
   */
  public static void main(String[] arguments) {
    int code = INCONCLUSIVE;
    try {
      Daemons.start("swaprace-parent", AgentRace::endWithParent);
      code =
          switch (race(arguments)) {
            case GREEN -> 0;
            case RED -> 1;
            case INCONCLUSIVE -> INCONCLUSIVE;
          };
    } catch (UsageException e) {
      StandardError.say(String.valueOf(e.getMessage()));
      code = Agent.BAD_USAGE;
    } catch (IOException | RuntimeException | Error e) {
      StandardError.say(Trouble.describe(e));
    }
    System.exit(code);
  }

  private static void endWithParent() {
    try {
      long unused = System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException closed) {
      // That is its end too.
    }
    System.exit(INCONCLUSIVE);
  }

  /** Refuse a directory in which the results would take the place of a user's file. */
  static void requireOwn(Path out) {
    Journals.requireOwn(out);
    OwnFile.SUITE_PART.requireIn(out.resolve("tests"), "part-\\p{XDigit}+\\.json");
  }

  private static Verdict race(String[] arguments) throws IOException {
    SuiteOptions suite = AgentOptions.ofRace(arguments[0]);
    Origin origin = Json.read(Origin.class, arguments[4]);
    Provenance provenance = Provenance.of(origin.arguments());
    Path out = BuildTool.out(suite.search());
    Accepted accepted = Accepted.of(suite.search()).reportedIn(out);
    Survey survey = new Survey(suite.code());
    List<String> problems = JvmSurvey.read(arguments[1], survey);
    Trees.remove(arguments[1]);
    List<String> tests = survey.tests().stream().map(TestCase::id).toList();
    SuiteSearch search =
        new SuiteSearch(
            survey, suite, ChangedFiles.since(suite.since(), suite.search().here()), origin);
    ScenarioReport own =
        accepted.apply(
            search
                .race(Duration.ofNanos(Long.parseLong(arguments[3])), Progress.NONE, null)
                .report(problems, true));
    try (Journals unusedLock = new Journals(out)) {
      requireOwn(out);
      Report report =
          accepted.apply(
              Report.of(
                  List.of(SuiteParts.add(out, new SuiteParts.Part(arguments[2], tests, own)))));
      StandardError.print(Console.render(report, ReportFiles.write(provenance.sign(report), out)));
      // Under a build daemon, another part may be an earlier build's, which is yet to be replaced.
      return own.verdict() == Verdict.GREEN || report.verdict() == Verdict.GREEN
          ? Verdict.GREEN
          : own.verdict();
    }
  }
}
