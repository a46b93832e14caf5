package dev.swaprace.internal.model.report;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Text;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Name lines of source so that the name follows a line when others are added above it, and passes
 * to no other line.
 */
public final class LineKeys {
  private static final int MAX_SOURCE_BYTES = 8 << 20;

  private final Map<String, List<String>> sources = new ConcurrentHashMap<>();
  private final Map<Frame, String> names = new HashMap<>();

  /** Name the line that makes a site's call, with the user's own nearest one. */
  public String of(Site site) {
    return Text.digest(
        8,
        Stream.concat(site.line().stream(), site.users().stream())
            .distinct()
            .map(frame -> names.computeIfAbsent(frame, this::name))
            .toArray(String[]::new));
  }

  private String name(Frame frame) {
    if (frame.language() == null) {
      return frame.stableMethod() + "@" + frame.position();
    }
    List<String> source = frame.path() == null ? List.of() : linesOf(frame.path());
    if (frame.line() > source.size()) {
      return frame.stableMethod() + ":" + frame.line();
    }
    String text = source.get(frame.line() - 1);
    return frame.stableMethod()
        + text
        + Collections.frequency(source.subList(startOf(frame, source), frame.line()), text);
  }

  /** Find where a frame's function is defined, or else take the top of the file. */
  private static int startOf(Frame frame, List<String> source) {
    Pattern definition =
        Pattern.compile(
            "\\b(def|func|fn|function)\\s+(\\([^)]*\\)\\s*)?"
                + Pattern.quote(frame.function().replaceFirst(".*[.:]", ""))
                + "\\b");
    return IntStream.range(0, frame.line())
        .filter(index -> definition.matcher(source.get(index)).find())
        .max()
        .orElse(0);
  }

  /** Give the lines of a file without their indentation; none if it cannot be read. */
  public List<String> linesOf(String path) {
    return sources.computeIfAbsent(
        path,
        unused ->
            Objects.requireNonNullElse(Fs.smallFile(path, MAX_SOURCE_BYTES), "")
                .lines()
                .map(String::strip)
                .toList());
  }
}
