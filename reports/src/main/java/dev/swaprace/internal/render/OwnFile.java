package dev.swaprace.internal.render;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.gson.stream.MalformedJsonException;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.UsageException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * List each kind of file that Swaprace replaces or deletes in an output directory, with how it
 * begins in every release. Anything else under such a name is the user's, and is refused.
 */
public enum OwnFile {
  REPORT_JSON(
      "report.json",
      "\\{\\s*\"formatVersion\": \\d+,\\s*\"verdict\": \"\\w+\",\\s*\"machine\":"
          + " \\{\\s*\"swaprace\":"),
  REPORT_HTML("report.html", page("report")),
  REPORT_SARIF("report.sarif", "\\{\\s*\"\\$schema\": \"[^\"]*sarif[^\"]*\",\\s*\"runs\":") {
    /** Other tools' logs begin alike, and one may hold their runs beside Swaprace's. */
    @Override
    boolean goesOnAsOurs(Path file) throws IOException {
      try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
        return Json.bind(Object.class, Json.parse(in)) instanceof Map<?, ?> log
            && log.get("runs") instanceof List<?> runs
            && runs.size() == 1
            && runs.get(0) instanceof Map<?, ?> run
            && run.get("tool") instanceof Map<?, ?> tool
            && tool.get("driver") instanceof Map<?, ?> driver
            && "Swaprace".equals(driver.get("name"));
      } catch (MalformedJsonException | EOFException noJson) {
        return false;
      }
    }
  },
  JUNIT_XML(
      "junit.xml",
      "<\\?xml [^>]*>\\s<testsuite name=\"swaprace\" tests=\"\\d+\" failures=\"\\d+\""
          + " errors=\"\\d+\" skipped=\"0\">"),
  REPORT_MD("report.md", markdown("", "(no scenario ran|(no findings|\\d+ .*) in \\d+ scenario)")),
  COMPARISON_HTML("comparison.html", page("comparison")),
  COMPARISON_MD(
      "comparison.md",
      markdown(" comparison", "(no red finding|no failing cause|\\d+ ).*, \\d+ new")),
  HISTORY("\\{\\s*\"swapraceHistory\": \\d+,"),
  /** The engine's record of which build wrote each scenario. */
  BUILD("\\z|\\p{XDigit}{16} \\d+-\\d+\\n"),
  JOURNAL_LOCK("\\z"),
  JOURNAL("\\z|\\x1e"),
  /** What one JVM found in its tests. It is empty if the JVM was killed as it wrote. */
  SUITE_PART("\\z|\\{\\s*\"build\": \"[^\"]*\",\\s*\"tests\":");

  private static final int HEAD_BYTES = 4096;

  private final String fileName;
  private final Pattern head;

  /** Describe a kind that its writer names. */
  OwnFile(String head) {
    this("", head);
  }

  OwnFile(String fileName, String head) {
    this.fileName = fileName;
    this.head = Pattern.compile(head);
  }

  private static String page(String title) {
    return "<!DOCTYPE html>\\s*<html lang=\"en\">\\s*<head>\\s*(<meta [^>]*>\\s*)+"
        + "<title>[A-Z\\d ]+: Swaprace "
        + title
        + "</title>\\s*<style>";
  }

  private static String markdown(String title, String summary) {
    return "## Swaprace" + title + ": [A-Z\\d ]+\\n\\n" + summary;
  }

  boolean goesOnAsOurs(Path file) throws IOException {
    return true;
  }

  /** Check the files of a report or a comparison, each as the kind that has its name. */
  static void requireAll(List<Path> files) {
    for (Path file : files) {
      Stream.of(values())
          .filter(kind -> file.endsWith(kind.fileName))
          .findFirst()
          .orElseThrow(() -> new IllegalArgumentException(file + " is not listed in OwnFile"))
          .require(file);
    }
  }

  /**
   * Check a name that is about to be replaced or deleted. It may be free.
   *
   * @throws UsageException if it holds anything but a file of this kind
   */
  public void require(Path file) {
    try {
      BasicFileAttributes found =
          Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
      if (!found.isRegularFile()) {
        throw refusal(
            file,
            found.isSymbolicLink()
                ? "it is a link, which Swaprace did not make"
                : "it is not a regular file");
      }
      // An empty file is not opened: closing it would release this process's lock on it.
      if (!head.matcher(found.size() == 0 ? "" : beginning(file)).lookingAt()
          || !goesOnAsOurs(file)) {
        throw refusal(file, "Swaprace did not write it");
      }
    } catch (NoSuchFileException free) {
      // There is nothing to lose.
    } catch (IOException e) {
      throw refusal(file, "it cannot be read to see who wrote it (" + FileErrors.describe(e) + ")");
    }
  }

  /** Check each entry of a directory whose name matches a regular expression. */
  public void requireIn(Path directory, String names) {
    String[] found = directory.toFile().list((parent, name) -> name.matches(names));
    for (String name : found == null ? new String[0] : found) {
      require(directory.resolve(name));
    }
  }

  private static String beginning(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      return new String(in.readNBytes(HEAD_BYTES), ISO_8859_1);
    }
  }

  private static UsageException refusal(Path file, String reason) {
    return new UsageException(
        "Will not replace "
            + file
            + ": "
            + reason
            + ". Move it away, or name another output directory.");
  }
}
