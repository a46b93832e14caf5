package dev.swaprace.internal.yaml;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/**
 * Hold what a project's {@code swaprace.yaml} says.
 *
 * @param options the values of each, by its name on the command line
 */
public record ProjectFile(Map<String, List<String>> options, List<String> command) {
  public static final List<String> NAMES = List.of("swaprace.yaml", "swaprace.yml");
  public static final ProjectFile NONE = new ProjectFile(Map.of(), List.of());

  /**
   * Read one.
   *
   * @param single the options that take one value
   * @param lists those that take any number
   * @param check refuses a wrong value of an option
   */
  public static ProjectFile read(
      Path file, Set<String> single, Set<String> lists, BiConsumer<String, String> check) {
    List<Value> documents = YamlFile.read(file).stream().filter(each -> !each.isEmpty()).toList();
    if (documents.size() > 1) {
      throw documents.get(1).mistake("A second document starts here. Remove the --- above it.");
    }
    Map<String, List<String>> options = new LinkedHashMap<>();
    List<String> command = new ArrayList<>();
    Set<String> keys = new TreeSet<>(List.of("version", "command"));
    keys.addAll(single);
    keys.addAll(lists);
    for (Value document : documents) {
      // A later version may have other keys, and its number says so best.
      Optional.ofNullable(document.names().get("version")).ifPresent(ProjectFile::requireVersion);
      document
          .keys(keys)
          .forEach(
              (key, value) -> {
                if (key.equals("version")) {
                  requireVersion(value);
                } else if (key.equals("command")) {
                  command.addAll(words(value));
                } else {
                  List<Value> items = lists.contains(key) ? value.items() : List.of(value);
                  items.forEach(item -> item.check(() -> checked(key, item.text(), check)));
                  options.put(key, items.stream().map(Value::text).toList());
                }
              });
    }
    return new ProjectFile(options, command);
  }

  private static String checked(String key, String text, BiConsumer<String, String> check) {
    check.accept(key, text);
    return text;
  }

  private static void requireVersion(Value version) {
    if (!version.text().strip().equals("1")) {
      throw version.mistake("This Swaprace reads only version 1 of the file. Upgrade Swaprace.");
    }
  }

  /** A command on one line is split at its spaces, unless only a shell could read it. */
  private static List<String> words(Value command) {
    if (!command.isText()) {
      return command.items().stream().map(Value::text).toList();
    }
    String line = command.text().strip();
    if (line.matches("(?s)\\w+=.*|.*[\"'`$\\\\|&;<>*?\\n].*")) {
      throw command.mistake(
          "No shell reads this command. Give its words as a list, as in [pytest, -k, \"not slow\"],"
              + " or write [sh, -c, \"COMMAND\"].");
    }
    return line.isEmpty() ? List.of() : List.of(line.split("\\h+"));
  }
}
