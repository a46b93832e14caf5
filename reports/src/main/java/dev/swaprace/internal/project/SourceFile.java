package dev.swaprace.internal.project;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Text;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hold the lines of a source file, counted as compilers count them. */
record SourceFile(String name, List<String> lines) {
  private static final int MAX_BYTES = 4 << 20;
  private static final int MAX_WIDTH = 240;

  /** What is not text has no lines. */
  static SourceFile read(String name, File file) {
    String text = text(file).replaceFirst("^\uFEFF", "");
    return new SourceFile(name, text.indexOf(0) >= 0 ? List.of() : text.lines().toList());
  }

  /** Read a regular file, or give nothing. Streams of java.io do not close on an interrupt. */
  static String text(File file) {
    if (!file.isFile()) {
      return "";
    }
    try (InputStream in = new FileInputStream(file)) {
      return Bytes.decode(in.readNBytes(MAX_BYTES));
    } catch (IOException unreadable) {
      return "";
    }
  }

  /** Give the lines from one number to another, cut short where they are very long. */
  List<String> between(int first, int last) {
    return lines.subList(first - 1, Math.min(last, lines.size())).stream()
        .map(line -> Text.shortened(line.stripTrailing(), MAX_WIDTH))
        .toList();
  }

  /** Say whether it can be a frame's source, where only the file's name says that it is. */
  boolean mayHold(Frame frame) {
    Matcher function =
        Pattern.compile("(\\w+)$")
            .matcher(
                frame
                    .method()
                    .replaceFirst(
                        "(\\.(func|gowrap|deferwrap|isra|part|constprop|cold)?\\d*)+$", ""));
    return !function.find() || lines.stream().anyMatch(line -> line.contains(function.group(1)));
  }
}
