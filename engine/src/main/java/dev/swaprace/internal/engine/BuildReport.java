package dev.swaprace.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.journal.ProcessId;
import dev.swaprace.internal.merge.Union;
import dev.swaprace.internal.model.report.Invocation;
import dev.swaprace.internal.model.report.Machine;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.project.Provenance;
import dev.swaprace.internal.render.OwnFile;
import dev.swaprace.internal.render.ReportFiles;
import dev.swaprace.internal.stored.StoredReports;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gather scenarios in one report, however many JVMs and engines run them. A file beside it says
 * which build wrote each. A Maven build starts afresh. Nothing marks where any other build begins,
 * so there a scenario stays until it is run again.
 */
final class BuildReport {
  private static final String PENDING =
      "This test had not ended when the report was written. If its JVM was killed, run it again.";
  private static final String COMMAND = System.getProperty("sun.java.command", "");

  private final Provenance provenance = Provenance.ofThisJvm();
  private final Map<String, ScenarioReport> scenarios = new LinkedHashMap<>();
  private final Map<String, ProcessId> owners = new HashMap<>();
  private final ProcessId build =
      COMMAND.contains("surefire") ? ProcessId.current().javaAncestor() : ProcessId.current();
  private final Map<ProcessId, Boolean> alive = new HashMap<>();

  private BuildReport() {}

  /** Change the report in a directory, while no other JVM does. */
  static synchronized void update(Path out, Consumer<BuildReport> change) {
    ReportFiles.prepare(out);
    OwnFile.BUILD.require(out.resolve(".build"));
    try (FileChannel marker =
        FileChannel.open(
            out.resolve(".build"),
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            NOFOLLOW_LINKS)) {
      marker.lock();
      ByteBuffer owners = ByteBuffer.allocate((int) marker.size());
      marker.read(owners, 0);
      BuildReport report = new BuildReport();
      Report before = report.load(out, new String(owners.array(), UTF_8));
      change.accept(report);
      Report after = report.toReport(out, before == null ? List.of() : before.madeBy());
      marker.truncate(0).write(ByteBuffer.wrap(report.owners().getBytes(UTF_8)), 0);
      if (after.scenarios().isEmpty()) {
        ReportFiles.remove(out);
      } else if (!after.equals(before)) {
        ReportFiles.write(after, out);
      }
    } catch (IOException e) {
      throw new UsageException(
          "Cannot write the reports in "
              + out
              + " ("
              + Text.summary(e)
              + "). Set swaprace.out to a directory that you can write to.",
          e);
    }
  }

  private @Nullable Report load(Path out, String marker) {
    boolean afresh =
        COMMAND.contains("surefire") || COMMAND.contains("org.codehaus.plexus.classworlds");
    Map<String, ProcessId> kept = new HashMap<>();
    for (String line : marker.lines().toList()) {
      String[] words = line.split("[ -]");
      if (words.length == 3 && (!afresh || isGoingOn(new ProcessId(words[1], words[2])))) {
        kept.put(words[0], new ProcessId(words[1], words[2]));
      }
    }
    Path json = out.resolve("report.json");
    if (kept.isEmpty() || !Files.exists(json)) {
      return null;
    }
    Report report = StoredReports.load(json);
    for (ScenarioReport scenario : report.scenarios()) {
      ProcessId owner = kept.get(Text.digest(16, scenario.label()));
      if (owner != null) {
        scenarios.put(scenario.label(), scenario);
        owners.put(scenario.label(), owner);
      }
    }
    return report;
  }

  private boolean isGoingOn(@Nullable ProcessId owner) {
    return owner != null
        && (owner.equals(build) || alive.computeIfAbsent(owner, ProcessId::isAlive));
  }

  private String owners() {
    StringBuilder lines = new StringBuilder();
    owners.forEach(
        (label, owner) ->
            lines.append(Text.digest(16, label)).append(' ').append(owner.label()).append('\n'));
    return lines.toString();
  }

  private Report toReport(Path out, List<Invocation> earlier) {
    long older = scenarios.keySet().stream().filter(label -> !isGoingOn(owners.get(label))).count();
    List<String> notes =
        older == 0
            ? List.of()
            : List.of(
                "This report keeps "
                    + Text.count(older, "scenario")
                    + " from earlier test JVMs, which the latest did not run. Delete "
                    + out
                    + " to start afresh.");
    return Report.of(Machine.current(), List.copyOf(scenarios.values()), notes, List.of())
        .madeBy(invocations(earlier, older > 0));
  }

  /** Keep the latest invocation on each commit that a scenario may come from. */
  private List<Invocation> invocations(List<Invocation> earlier, boolean keepsOlder) {
    Invocation now = provenance.invocation();
    return Stream.concat(
            earlier.stream().filter(other -> keepsOlder && !other.commit().equals(now.commit())),
            Stream.of(now))
        .toList();
  }

  /**
   * Say that a scenario is about to run, so that no earlier result stands for it if it never ends.
   */
  void begin(ScenarioDefinition definition) {
    add(definition.unproved(PENDING));
  }

  /** Take back {@link #begin} for a scenario, which was skipped or is about to get its result. */
  void withdraw(ScenarioReport scenario) {
    scenarios.computeIfPresent(
        distinct(scenario).label(),
        (label, pending) -> {
          List<String> reasons =
              pending.reasons().stream().filter(reason -> !reason.equals(PENDING)).toList();
          return reasons.isEmpty() && pending.calls() == 0
              ? null
              : pending.with(pending.findings(), reasons);
        });
  }

  void finish(ScenarioReport result) {
    withdraw(result);
    add(provenance.withSource(result));
  }

  private void add(ScenarioReport given) {
    ScenarioReport scenario = distinct(given);
    ScenarioReport earlier = scenarios.get(scenario.label());
    if (earlier != null && isGoingOn(owners.get(scenario.label()))) {
      ScenarioReport union = Union.of(earlier, scenario);
      boolean repeated = union.origin().check() != null && !scenario.reasons().contains(PENDING);
      scenario =
          repeated
              ? union.from(union.origin().with(new Origin.Check(union.origin().checkLabel(), true)))
              : union;
    }
    scenarios.put(scenario.label(), scenario);
    owners.put(scenario.label(), build);
  }

  /** Two tests may give one name. The later is then told apart by where it comes from. */
  private ScenarioReport distinct(ScenarioReport given) {
    // The scenarios that were loaded go by their masked names.
    ScenarioReport scenario = Withholding.from(given);
    Origin origin = scenario.origin();
    ScenarioReport apart = scenario.from(origin.with(new Origin.Check(labelApart(origin), false)));
    ScenarioReport other = scenarios.get(scenario.label());
    return scenarios.containsKey(apart.label())
            || (other != null && !other.origin().source().equals(origin.source()))
        ? apart
        : scenario;
  }

  static String labelApart(Origin origin) {
    return origin.source() + (origin.checkLabel().isEmpty() ? "" : ", " + origin.checkLabel());
  }
}
