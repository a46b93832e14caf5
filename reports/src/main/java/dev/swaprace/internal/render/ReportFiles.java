package dev.swaprace.internal.render;

import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Write a report in every format. */
public final class ReportFiles {
  private static final List<Format> FORMATS =
      List.of(new Html(), new Sarif(), new JunitXml(), new Markdown());

  private ReportFiles() {}

  /**
   * Create the output directory and try it, so that no search runs for nothing.
   *
   * @throws UsageException if it cannot be written to, or a report would replace a user's file
   */
  public static void prepare(Path out) {
    prepare(out, in(out));
  }

  static void prepare(Path out, List<Path> files) {
    requireOwn(out, files);
    try {
      if (!Files.isDirectory(out)) {
        Files.createDirectories(out);
      }
      Files.delete(AtomicFile.draft(out.resolve("report.json"), ""));
    } catch (IOException e) {
      throw unwritable(out, e);
    }
  }

  /**
   * Refuse a directory in which a report would replace a user's file, and change nothing.
   *
   * @throws UsageException if it would
   */
  public static void requireOwn(Path out) {
    requireOwn(out, in(out));
  }

  private static void requireOwn(Path out, List<Path> files) {
    if (Files.isDirectory(out)) {
      OwnFile.requireAll(files);
    }
  }

  /** Write all formats, and return the path of {@code report.json}. */
  public static Path write(Report found, Path out) {
    Report report = Withholding.from(found);
    prepare(out);
    Path json = out.resolve("report.json");
    save(json, ReportJson.write(report));
    // A replay command with a relative path still works where the reports are copied to.
    Path here = Path.of("").toAbsolutePath();
    Path shown = json.startsWith(here) ? here.relativize(json) : json;
    for (Format format : FORMATS) {
      save(out.resolve(format.fileName()), format.render(report, shown));
    }
    return json;
  }

  /** Remove the reports of an earlier run, or nothing if one of the files is the user's. */
  public static void remove(Path out) throws IOException {
    requireOwn(out);
    for (Path file : in(out)) {
      Files.deleteIfExists(file);
    }
  }

  /** List the files that a report is written to. */
  public static List<Path> in(Path out) {
    return Stream.concat(Stream.of("report.json"), FORMATS.stream().map(Format::fileName))
        .map(out::resolve)
        .toList();
  }

  static void save(Path file, String text) {
    try {
      AtomicFile.write(file, text);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  public static UsageException unwritable(Path path, IOException cause) {
    return new UsageException(
        "Cannot write reports to "
            + path
            + ": "
            + FileErrors.describe(cause)
            + ". Name another output directory.",
        cause);
  }
}
