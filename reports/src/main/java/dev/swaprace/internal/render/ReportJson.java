package dev.swaprace.internal.render;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.json.RecordBinder;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Read and write {@code report.json}. */
public final class ReportJson {
  private static final String REMEDY =
      " Give the report.json that Swaprace wrote in its --out directory.";

  private ReportJson() {}

  public static String write(Report report) {
    return Json.write(report);
  }

  /**
   * Read a report.
   *
   * @throws UsageException if the file is missing, truncated, foreign or newer
   */
  public static Report read(Path file) {
    Object json = parse(file);
    if (!(json instanceof Map<?, ?> fields
            && fields.get("formatVersion") instanceof Integer version)
        || version < 1) {
      throw new UsageException(
          file + " is not a Swaprace report: it has no formatVersion." + REMEDY);
    }
    if (version > Report.FORMAT_VERSION) {
      throw new UsageException(
          file
              + " is in report format "
              + version
              + ", and this Swaprace reads format "
              + Report.FORMAT_VERSION
              + ". Upgrade Swaprace to read it.");
    }
    try {
      return RecordBinder.bind(Report.class, json);
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          file + " is not a whole Swaprace report: " + e.getMessage() + "." + REMEDY, e);
    }
  }

  private static @Nullable Object parse(Path file) {
    if (Files.isDirectory(file)) {
      throw new UsageException(file + " is a directory. Name the report.json in it.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Json.read(in);
    } catch (JsonProcessingException e) {
      if (String.valueOf(e.getOriginalMessage()).contains("end-of-input")) {
        throw new UsageException(
            file + " is truncated. Copy it again, or repeat the run that wrote it.", e);
      }
      String line = e.getLocation() == null ? "" : " (line " + e.getLocation().getLineNr() + ")";
      throw new UsageException(
          file + " is not a Swaprace report: it is not JSON" + line + "." + REMEDY, e);
    } catch (IOException e) {
      throw new UsageException(
          "Cannot read " + file + ": " + FileErrors.describe(e) + "." + REMEDY, e);
    }
  }
}
