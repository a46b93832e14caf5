package dev.swaprace.internal.render;

import com.google.gson.JsonElement;
import com.google.gson.stream.MalformedJsonException;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.UsageException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
    JsonElement json = parse(file);
    int version = Json.version(json, "formatVersion");
    if (version < 1) {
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
      return Json.bind(Report.class, json);
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          file + " is not a whole Swaprace report: " + e.getMessage() + "." + REMEDY, e);
    }
  }

  private static JsonElement parse(Path file) {
    if (Files.isDirectory(file)) {
      throw new UsageException(file + " is a directory. Name the report.json in it.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Json.parse(in);
    } catch (EOFException e) {
      throw new UsageException(
          file + " is truncated. Copy it again, or repeat the run that wrote it.", e);
    } catch (MalformedJsonException e) {
      Matcher place = Pattern.compile(" at (line \\d+)").matcher(String.valueOf(e.getMessage()));
      String line = place.find() ? " (" + place.group(1) + ")" : "";
      throw new UsageException(
          file + " is not a Swaprace report: it is not JSON" + line + "." + REMEDY, e);
    } catch (IOException e) {
      throw new UsageException(
          "Cannot read " + file + ": " + FileErrors.describe(e) + "." + REMEDY, e);
    }
  }
}
