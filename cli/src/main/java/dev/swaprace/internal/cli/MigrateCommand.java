package dev.swaprace.internal.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.migration.AcceptedIds;
import dev.swaprace.internal.render.AtomicFile;
import dev.swaprace.internal.stored.StoredReports;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;

/** Give an accepted-findings file today's ids. */
final class MigrateCommand implements Callable<Integer> {
  private static final String SYNOPSIS = "swaprace migrate ACCEPTED-FILE REPORT.json...";

  final CommandSpec spec;
  private final Terminal terminal;

  MigrateCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this, "Rewrite an accepted-findings file with today's ids.", option -> false, SYNOPSIS);
    Syntax.words(
        spec, "0..*", "FILE", "The file, then reports of this release that hold its findings.");
  }

  @Override
  public Integer call() {
    List<Path> files = Syntax.words(spec).stream().map(Path::of).toList();
    if (files.size() < 2) {
      throw new UsageException("Name the file and a report: " + SYNOPSIS);
    }
    AcceptedIds.Rewritten result =
        Accepted.migrate(files.get(0), files.stream().skip(1).map(StoredReports::load).toList());
    if (result.replaced().isEmpty()) {
      terminal.out.println(
          "No id in the file is an older one of these reports' findings, so it is unchanged.");
      return Exit.GREEN;
    }
    Path backup = write(files.get(0), result.text());
    result
        .replaced()
        .forEach((id, ids) -> terminal.out.println(id + " is now " + String.join(", ", ids)));
    terminal.out.println(
        "Delete the line of any finding that you did not mean to accept. The old file is "
            + Text.printable(backup.toString())
            + ".");
    return Exit.GREEN;
  }

  /** The copy keeps what the new text cannot, such as another encoding. */
  private static Path write(Path file, String text) {
    try {
      Path real = file.toRealPath();
      Path backup = Path.of(file + ".old");
      for (int number = 2; Files.exists(backup, NOFOLLOW_LINKS); number++) {
        backup = Path.of(file + ".old" + number);
      }
      Files.copy(real, backup, StandardCopyOption.COPY_ATTRIBUTES);
      AtomicFile.write(real, text);
      Files.setPosixFilePermissions(real, Files.getPosixFilePermissions(backup));
      return backup;
    } catch (IOException e) {
      throw new UsageException(
          "Cannot rewrite "
              + file
              + ": "
              + FileErrors.describe(e)
              + ". Make its directory writable.",
          e);
    }
  }
}
