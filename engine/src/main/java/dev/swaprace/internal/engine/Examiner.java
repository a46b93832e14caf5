package dev.swaprace.internal.engine;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Mask;
import dev.swaprace.internal.project.BuildTool;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.render.ReportFiles;
import dev.swaprace.internal.run.Trouble;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.stored.StoredReports;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import dev.swaprace.internal.system.text.UsageException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * Run scenarios for a test framework: apply its settings, choose search, fuzzer or replay, and keep
 * the reports.
 */
public final class Examiner {
  private static final String SAVED = "src/test/resources/swaprace";

  /** Search a scenario, or replay one of its findings. */
  interface Way {
    ScenarioReport run(
        ScenarioDefinition definition, @Nullable Finding replayed, Progress progress);
  }

  private final Settings settings;
  private final Options defaults;
  private final Path out;
  private final List<ScenarioReport> reports = new ArrayList<>();
  private final List<ScenarioDefinition> announced = new ArrayList<>();
  private volatile boolean replayed;

  public Examiner(Settings settings) {
    this.settings = settings;
    defaults = settings.options();
    out = BuildTool.out(defaults);
  }

  /** Search a scenario, and keep its result for {@link #publish}, also where it has none. */
  public ScenarioReport examine(ScenarioDefinition given) {
    return examine(
        given,
        (definition, finding, progress) ->
            finding != null
                ? Search.replay(definition, finding, 1)
                : definition.options().has(Option.RUNS)
                    ? Search.fuzz(definition, progress)
                    : Search.run(definition, progress));
  }

  ScenarioReport examine(ScenarioDefinition given, Way way) {
    try {
      return record(search(withDefaults(given), way));
    } catch (Assumptions.Skipped skipped) {
      throw skipped.assumption;
    } catch (TestAbortedException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      record(
          given.unproved(
              e instanceof UsageException ? String.valueOf(e.getMessage()) : Trouble.describe(e)));
      throw e;
    }
  }

  private ScenarioDefinition withDefaults(ScenarioDefinition given) {
    // The parameters runs and seed tune the tests that fuzz. They turn no search into a sample.
    boolean fuzzes = given.options().has(Option.RUNS);
    Options options = defaults.overriddenBy(given.options());
    for (Option option : List.of(Option.RUNS, Option.SEED)) {
      options = defaults.has(option) ? options.with(option, defaults.text(option, "")) : options;
    }
    options = fuzzes ? options : options.without(Option.RUNS, Option.SEED);
    if (!options.has(Option.SAVED) && (options.save() || new File(SAVED).isDirectory())) {
      options = options.with(Option.SAVED, SAVED);
    }
    return Assumptions.heededBy(given.with(options));
  }

  private ScenarioReport search(ScenarioDefinition definition, Way way) {
    Accepted accepted = Accepted.of(definition.options()).reportedIn(out);
    ReportFiles.prepare(out);
    Progress progress =
        new Progress() {
          @Override
          public boolean update(int done, int planned, int errors) {
            return true;
          }

          @Override
          public boolean accepts(Finding finding) {
            return accepted.lists(finding);
          }
        };
    try {
      Finding finding =
          settings.get("replay").map(id -> toReplay(definition, id.strip())).orElse(null);
      return accepted.apply(way.run(definition, finding, progress));
    } catch (UnsupportedSystemException e) {
      if (settings.get("unsupported").filter("skip"::equalsIgnoreCase).isPresent()) {
        throw new TestAbortedException(e.getMessage());
      }
      throw new UnsupportedSystemException(
          e.getMessage() + " To skip race tests on such a system, set swaprace.unsupported=skip.");
    }
  }

  /**
   * Find the finding to replay in a scenario, or skip the test if it is another's. With null the
   * scenario is searched as it was before: it is on the way to the finding's check, or stands for
   * several rounds of which any may have it.
   */
  private @Nullable Finding toReplay(ScenarioDefinition definition, String wanted) {
    String id = wanted.split("@", 2)[0];
    Path json = json();
    if (!Files.exists(json)) {
      answer();
      throw new UsageException(
          "There is no report "
              + json.toAbsolutePath()
              + " to replay "
              + id
              + " from. If it was made elsewhere, write "
              + id
              + "@PATH, with the absolute path of your copy of report.json.");
    }
    Origin here = definition.origin();
    boolean known = false;
    boolean onTheWay = false;
    for (ScenarioReport scenario : StoredReports.load(json).scenarios()) {
      Finding finding = StoredReports.named(scenario, id).stream().findFirst().orElse(null);
      Origin.Check check = scenario.origin().check();
      if (finding != null
          && Mask.fits(scenario.name(), definition.name())
          && Mask.fits(scenario.target(), definition.target())
          && (check == null
              || Mask.fits(check.label(), here.checkLabel())
              || check.label().equals(BuildReport.labelApart(here)))) {
        answer();
        return check != null && check.repeated() ? null : finding;
      }
      known |= finding != null;
      onTheWay |=
          finding != null && here.check() != null && RunningTest.together(scenario.origin(), here);
    }
    if (!known) {
      answer();
      throw new UsageException(
          json
              + " has no finding "
              + id
              + ". Copy an id from the last report, or drop swaprace.replay.");
    }
    if (!onTheWay) {
      throw new TestAbortedException("The finding " + id + " is another test's.");
    }
    return null;
  }

  private void answer() {
    replayed = true;
    Replays.answered();
  }

  /** Fail a replay that ran nothing, unless another engine's test may yet hold it. */
  void requireReplayed() {
    Optional<String> id = settings.get("replay");
    if (id.isPresent() && !replayed && !Replays.isBesideOtherTests()) {
      answer();
      throw Replays.nothingRan(id.get());
    }
  }

  /**
   * Enter scenarios in the report as not yet ended. A replay reads the report, and never writes it.
   */
  public synchronized void announce(List<ScenarioDefinition> definitions) {
    if (settings.get("replay").isEmpty() && !definitions.isEmpty()) {
      announced.addAll(definitions);
      BuildReport.update(out, report -> definitions.forEach(report::begin));
    }
  }

  /** Under Gradle, a result also says what runs its test again. */
  synchronized ScenarioReport record(ScenarioReport given) {
    Origin origin = given.origin();
    ScenarioReport report =
        BuildTool.isGradle() && origin.from() == Origin.From.JUNIT
            ? given.from(
                new Origin(
                    origin.from(),
                    origin.source(),
                    origin.line(),
                    origin.here(),
                    BuildTool.current().command(),
                    origin.check()))
            : given;
    reports.add(report);
    return report;
  }

  public String describe(ScenarioReport report) {
    return Console.render(report, json());
  }

  /** Give the report that is written, or the one that is replayed. */
  private Path json() {
    String[] parts = settings.get("replay").orElse("").strip().split("@", 2);
    return parts.length > 1 ? Path.of(parts[1]) : out.resolve("report.json");
  }

  /** Write the results in the place of what was announced. */
  public synchronized void publish() {
    if (settings.get("replay").isEmpty() && !(reports.isEmpty() && announced.isEmpty())) {
      BuildReport.update(
          out,
          report -> {
            reports.forEach(report::finish);
            announced.forEach(definition -> report.withdraw(definition.unproved("")));
          });
      // Each check has an examiner of its own, and a property is what they all share.
      if (BuildTool.isGradle()
          && System.getProperties().putIfAbsent("swaprace.shown." + out, "true") == null) {
        GradleConsole.show(
            "Swaprace report: " + Text.printable(out.resolve("report.html").toString()) + "\n");
      }
    }
  }
}
