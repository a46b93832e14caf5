package dev.swaprace.internal.project;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Invocation;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import java.io.File;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Put into a report when it was made, from which code and by which command. A report keeps these,
 * since it is read later and elsewhere.
 */
public final class Provenance {
  private final Invocation invocation;
  private final Map<String, Excerpts> excerpts = new HashMap<>();

  private Provenance(
      List<String> command, String directory, Function<File, Invocation.Checkout> git) {
    invocation =
        new Invocation(
            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
            command,
            Git.top(new File(directory)).map(git).orElse(null));
  }

  /** Look at the working directory, before any target runs. */
  public static Provenance of(List<String> command) {
    return of(command, System.getProperty("user.dir", "."));
  }

  public static Provenance of(List<String> command, String directory) {
    return new Provenance(command, directory, Git::asked);
  }

  /**
   * Do so inside the user's JVM, where a process that Swaprace starts could pass for a target's.
   */
  public static Provenance ofThisJvm() {
    return new Provenance(BuildTool.invocation(), System.getProperty("user.dir", "."), Git::read);
  }

  public Invocation invocation() {
    return invocation;
  }

  public Report sign(Report report) {
    return report
        .with(report.scenarios().stream().map(this::withSource).toList(), report.notes())
        .madeBy(List.of(invocation));
  }

  /** Give each finding its source, unless it has that from an earlier time. */
  public synchronized ScenarioReport withSource(ScenarioReport scenario) {
    List<Finding> findings = new ArrayList<>();
    for (Finding finding : scenario.findings()) {
      findings.add(
          finding.example().source() != null
              ? finding
              : finding.withExample(
                  finding
                      .example()
                      .showing(
                          excerpts
                              .computeIfAbsent(scenario.origin().here(), Excerpts::new)
                              .of(finding))));
    }
    return scenario.with(List.copyOf(findings), scenario.reasons());
  }
}
