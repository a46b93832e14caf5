package dev.swaprace.internal.model.fix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.swaprace.internal.system.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Say how to fix a finding, in the target's language. A fix's lines after the first are code. Each
 * language has a file beside this class, with a section for each {@link Shape}. The word SHARED
 * stands for its section "shared".
 */
public final class Fixes {
  private static final Map<Language, Map<Shape, String>> KNOWN = new ConcurrentHashMap<>();

  private Fixes() {}

  public static String words(String fix) {
    return fix.lines().findFirst().orElse("");
  }

  public static List<String> code(String fix) {
    return fix.lines().skip(1).toList();
  }

  public static String of(Language language, Shape shape) {
    return requireNonNull(KNOWN.computeIfAbsent(language, Fixes::read).get(shape));
  }

  /** Give the fix for a name from the input that leads out of the root, as in an archive. */
  public static String hostileName(Language language) {
    return "never trust a name from the input, and " + of(language, Shape.BENEATH);
  }

  /** Lead into a fix for a swap of the root, whose path the examples trust. */
  public static String fromTheRoot(String fix) {
    return "the root itself is swapped here, so its own open must refuse a link too, which the"
        + " example leaves out. Then "
        + fix;
  }

  /** Lead into a fix whose code cannot go where the call is, since another program makes that. */
  public static String aroundProgram(String program, String fix) {
    return program
        + " looks this path up itself, so hand it an open file, or do that work in your own code: "
        + fix;
  }

  private static Map<Shape, String> read(Language language) {
    try (InputStream in =
        requireNonNull(Fixes.class.getResourceAsStream(Words.of(language) + ".txt"))) {
      Map<String, String> sections =
          Pattern.compile("(?ms)^== ([\\w-]+):\\s*(.*?)\\s*(?=^==|\\z)")
              .matcher(new String(in.readAllBytes(), UTF_8))
              .results()
              .collect(toMap(section -> section.group(1), section -> section.group(2)));
      Map<Shape, String> fixes = new EnumMap<>(Shape.class);
      for (Shape shape : Shape.values()) {
        fixes.put(
            shape,
            requireNonNull(sections.get(Words.of(shape)))
                .replace("SHARED", sections.getOrDefault("shared", "")));
      }
      return fixes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
