package dev.swaprace.internal.cli;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.render.ComparisonFiles;
import dev.swaprace.internal.stored.StoredReports;
import dev.swaprace.internal.system.text.UsageException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;

/** Say what became of each finding between two reports. */
final class CompareCommand implements Callable<Integer> {
  private static final String SYNOPSIS = "swaprace compare [--out DIR] BEFORE.json AFTER.json";

  final CommandSpec spec;
  private final Terminal terminal;

  CompareCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this,
            "Show which findings are fixed, still open and new.",
            Option.OUT::equals,
            SYNOPSIS);
    Syntax.words(
        spec, "0..*", "BEFORE.json AFTER.json", "The reports of two runs of the same scenarios.");
  }

  @Override
  public Integer call() {
    List<String> words = Syntax.words(spec);
    if (words.size() != 2) {
      throw new UsageException("Name two reports: " + SYNOPSIS);
    }
    Comparison comparison = StoredReports.compare(Path.of(words.get(0)), Path.of(words.get(1)));
    Path page = ComparisonFiles.write(comparison, Syntax.options(spec).out());
    terminal.out.print(ComparisonFiles.console(comparison, OutputDirectory.shown(page)));
    return Exit.of(comparison.verdict());
  }
}
