package dev.swaprace.internal.intercept.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Lead from a place in bundled or compiled JavaScript to its source. */
final class SourceMap {
  private static final SourceMap NONE = new SourceMap();
  private static final String MARK = "//# sourceMappingURL=";
  private static final String DIGITS =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  private static final int MAX_BYTES = 32 << 20;
  private static final int LONGEST_PLAIN_LINE = 200;

  private record Original(int source, int line, int column) {}

  private final List<String> sources = new ArrayList<>();
  private final NavigableMap<Long, Original> places = new TreeMap<>();

  private SourceMap() {}

  /**
   * Read a script's map. One whose sources are missing is of use only if the script is minified.
   */
  static SourceMap of(String script) {
    String code = Objects.requireNonNullElse(Fs.smallFile(script, MAX_BYTES), "");
    int mark = code.lastIndexOf(MARK);
    String url = mark < 0 ? "" : code.substring(mark + MARK.length()).strip();
    try {
      String file = url.startsWith("data:") ? script : Paths.join(Paths.parent(script), url);
      String json =
          url.startsWith("data:")
              ? new String(Base64.getDecoder().decode(url.substring(url.indexOf(',') + 1)), UTF_8)
              : Fs.smallFile(file, MAX_BYTES);
      if (json == null
          || !(Json.read(Object.class, json) instanceof Map<?, ?> fields)
          || !(fields.get("sources") instanceof List<?> names)) {
        return NONE;
      }
      SourceMap map = new SourceMap();
      Path root =
          Path.of(Paths.parent(file)).resolve(Objects.toString(fields.get("sourceRoot"), ""));
      names.forEach(
          name -> map.sources.add(root.resolve(String.valueOf(name)).normalize().toString()));
      if (mark / code.lines().count() < LONGEST_PLAIN_LINE
          && map.sources.stream().noneMatch(source -> Fs.stat(source).exists())) {
        return NONE;
      }
      map.decode(String.valueOf(fields.get("mappings")));
      return map;
    } catch (IOException | IllegalArgumentException damaged) {
      return NONE;
    }
  }

  /** Each segment holds steps in the column, the source, and the line and column there. */
  private void decode(String mappings) {
    int[] fields = new int[5];
    int line = 0;
    int field = 0;
    int value = 0;
    int shift = 0;
    for (char letter : (mappings + ";").toCharArray()) {
      int digit = DIGITS.indexOf(letter);
      if (digit < 0) {
        if (field >= 4 && fields[1] >= 0 && fields[1] < sources.size()) {
          places.put((long) line << 32 | fields[0], new Original(fields[1], fields[2], fields[3]));
        }
        field = 0;
        line += letter == ';' ? 1 : 0;
        fields[0] = letter == ';' ? 0 : fields[0];
      } else {
        value |= (digit & 31) << shift;
        shift += 5;
        if (digit < 32) {
          fields[Math.min(4, field++)] += (value & 1) == 0 ? value >> 1 : -(value >> 1);
          value = 0;
          shift = 0;
        }
      }
    }
  }

  Frame original(Frame frame) {
    Map.Entry<Long, Original> place =
        places.floorEntry((frame.line() - 1L) << 32 | (requireNonNull(frame.position()) - 1));
    if (place == null || place.getKey() >> 32 != frame.line() - 1) {
      return frame;
    }
    Original original = place.getValue();
    return Frame.in(
        Language.NODE,
        sources.get(original.source()),
        frame.method(),
        original.line() + 1,
        original.column() + 1);
  }
}
