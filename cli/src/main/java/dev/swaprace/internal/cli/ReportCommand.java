package dev.swaprace.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.audit.AuditDefinition;
import dev.swaprace.internal.journal.Journals;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.merge.Merge;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.project.Provenance;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.stored.StoredReports;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;

/** Merge reports, and write the result in every format. */
final class ReportCommand implements Callable<Integer> {
  final CommandSpec spec;
  private final Terminal terminal;

  ReportCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this,
            "Merge reports or shards, and write every format.",
            Set.of(Option.OUT, Option.ACCEPTED, Option.VERBOSE)::contains,
            "swaprace report [options] REPORT.json...");
    Syntax.words(
        spec, "0..*", "REPORT.json", "A report, or the directory jvms that the agent left.");
  }

  @Override
  public Integer call() {
    Options options = Syntax.options(spec);
    if (Syntax.words(spec).isEmpty()) {
      throw new UsageException(
          "There is no report to read. Name one or more: swaprace report REPORT.json...");
    }
    Report merged =
        Merge.of(
            StoredReports.withheldAlike(
                Syntax.words(spec).stream().map(word -> read(Path.of(word))).toList()));
    Report judged = accepted(options).apply(merged);
    try (OutputDirectory out = new OutputDirectory(options, terminal)) {
      return publish(judged, out.write(judged), options, terminal);
    }
  }

  private Report read(Path path) {
    Path absolute = path.toAbsolutePath().normalize();
    if (!absolute.endsWith(Journals.DIRECTORY) || !Files.isDirectory(absolute)) {
      return StoredReports.load(path);
    }
    try (Journals journals = new Journals(requireNonNull(absolute.getParent()))) {
      return Provenance.of(terminal.command)
          .sign(
              AuditDefinition.ofJvms(List.of(), FailOn.ERROR, Map.of())
                  .report(journals.sum().seen()));
    } catch (IOException e) {
      throw new UsageException(
          "Cannot read the journals in "
              + path
              + ": "
              + FileErrors.describe(e)
              + ". Run the audit again.",
          e);
    }
  }

  static Accepted accepted(Options options) {
    return Accepted.of(options.findingAccepted()).reportedIn(OutputDirectory.shown(options.out()));
  }

  /** Print a report, and return its exit code. */
  static int publish(Report report, Path json, Options options, Terminal terminal) {
    terminal.out.print(Console.render(report, json, options.verbose()));
    return Exit.of(report.verdict());
  }
}
