package dev.swaprace.internal.yaml;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.search.ScenarioDefinition;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Find and read scenario files. */
public final class ScenarioFiles {
  private ScenarioFiles() {}

  /** Read files, and the {@code .yaml} and {@code .yml} files directly in directories. */
  public static List<ScenarioDefinition> read(List<Path> places) {
    return read(places, Options.none());
  }

  /** Read them, and check their fixtures as they will be under these further options. */
  public static List<ScenarioDefinition> read(List<Path> places, Options overriding) {
    Map<String, ScenarioDefinition> definitions = new LinkedHashMap<>();
    for (Path file :
        places.stream()
            .flatMap(place -> files(place).stream())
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

  private static List<Path> files(Path place) {
    if (!Files.exists(place)) {
      throw new UsageException(
          place + " does not exist. Name a scenario file, or a directory of them.");
    }
    if (!Files.isDirectory(place)) {
      return List.of(place);
    }
    try (Stream<Path> listing = Files.list(place)) {
      List<Path> files =
          listing
              .filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\.ya?ml"))
              .sorted()
              .toList();
      if (files.isEmpty()) {
        throw new UsageException(
            "There is no .yaml or .yml file directly in "
                + place
                + ". Name the directory that holds the scenarios.");
      }
      return files;
    } catch (IOException e) {
      throw new UsageException(
          "Cannot list " + place + " (" + e.getClass().getSimpleName() + "). Check its mode.", e);
    }
  }
}
