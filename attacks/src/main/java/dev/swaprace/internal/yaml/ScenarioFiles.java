package dev.swaprace.internal.yaml;

import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.text.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Find and read scenario files. */
public final class ScenarioFiles {
  private ScenarioFiles() {}

  /**
   * Read files, and the scenario files in directories and below them.
   *
   * @param overriding further options, under which the fixtures are checked
   * @param notes takes a sentence on each kind of thing that is passed over
   */
  public static List<ScenarioDefinition> read(
      List<Path> places, Options overriding, Consumer<String> notes) {
    Map<String, ScenarioDefinition> definitions = new LinkedHashMap<>();
    for (Path file :
        places.stream()
            .flatMap(place -> files(place, overriding, notes).stream())
            .map(Path::normalize)
            .distinct()
            .toList()) {
      List<Value> documents =
          YamlFile.read(file).stream().flatMap(document -> document.items().stream()).toList();
      if (documents.isEmpty()) {
        throw new UsageException(
            file + ":1: There is no scenario in this file. Give it at least a command.");
      }
      for (Value document : documents) {
        ScenarioDefinition definition =
            new ScenarioReader(document, overriding)
                .read(file.getFileName().toString().replaceFirst("\\.[^.]*$", ""));
        ScenarioDefinition twin = definitions.put(definition.label(), definition);
        if (twin != null) {
          throw document.mistake(
              "The scenario \""
                  + definition.label()
                  + "\" is also at "
                  + twin.origin().source()
                  + ":"
                  + twin.origin().line()
                  + ". Give each a name of its own.");
        }
      }
    }
    return List.copyOf(definitions.values());
  }

  private static List<Path> files(Path place, Options overriding, Consumer<String> notes) {
    if (!Files.exists(place)) {
      throw new UsageException(
          place + " does not exist. Name a scenario file, or a directory of them.");
    }
    return Files.isDirectory(place)
        ? new ScenarioDirectory(place, overriding).scenarios(notes)
        : List.of(place);
  }
}
