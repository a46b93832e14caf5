package dev.swaprace.internal.yaml;

import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Find the scenario files in a directory and below it, and say what is passed over. */
final class ScenarioDirectory {
  private static final Set<String> TARGETS = Set.of("command", "java", "server");
  private static final int MAX_NAMED = 5;

  private final Path top;
  private final Options overriding;
  private final List<Path> files = new ArrayList<>();
  private final List<Path> links = new ArrayList<>();
  private final Map<Path, IOException> unlisted = new LinkedHashMap<>();
  private final List<Path> fixtures = new ArrayList<>();

  ScenarioDirectory(Path top, Options overriding) {
    this.top = top;
    this.overriding = overriding;
    walk(top);
  }

  /** A link to a directory is not followed: it may lead round in a loop, or to the whole disk. */
  private void walk(Path directory) {
    List<Path> entries;
    try (Stream<Path> listing = Files.list(directory)) {
      entries = listing.filter(entry -> !name(entry).startsWith(".")).sorted().toList();
    } catch (IOException e) {
      unlisted.put(directory, e);
      return;
    }
    entries.stream()
        .filter(entry -> name(entry).matches("(?is).*\\.ya?ml") && !Files.isDirectory(entry))
        .filter(entry -> !ProjectFile.NAMES.contains(name(entry)))
        // To open a FIFO would wait for ever.
        .filter(entry -> Files.isRegularFile(entry) || !Files.exists(entry))
        .forEach(files::add);
    for (Path entry : entries) {
      if (Files.isDirectory(entry) && !Files.isSymbolicLink(entry)) {
        walk(entry);
      } else if (Files.isDirectory(entry) && !real(entry).startsWith(real(top))) {
        links.add(entry);
      }
    }
  }

  /** List every YAML file directly in it, and those below it that are meant as scenarios. */
  List<Path> scenarios(Consumer<String> notes) {
    List<Path> meant = files.stream().filter(this::learn).toList();
    List<Path> chosen = meant.stream().filter(file -> isAtTop(file) || !inFixture(file)).toList();
    unlisted.forEach(
        (directory, e) -> {
          if (!inFixture(directory)) {
            throw new UsageException(
                "Cannot list "
                    + directory
                    + " ("
                    + e.getClass().getSimpleName()
                    + "). Check its mode.",
                e);
          }
        });
    note(
        notes,
        "YAML with no command, java or server",
        files.stream().filter(file -> !meant.contains(file) && !inFixture(file)));
    note(notes, "part of a fixture", meant.stream().filter(file -> !chosen.contains(file)));
    note(notes, "a link to a directory", links.stream().filter(link -> !inFixture(link)));
    if (chosen.isEmpty()) {
      throw new UsageException(
          "There is no .yaml or .yml file with a scenario in "
              + top
              + " or below it. Name the directory that holds the scenarios.");
    }
    return chosen;
  }

  /**
   * Take note of a file's fixtures, and say whether it is meant as a scenario. One that cannot be
   * read may be, so it counts, and is refused later unless a fixture holds it.
   */
  private boolean learn(Path file) {
    try {
      List<Value> documents =
          YamlFile.read(file).stream()
              .flatMap(document -> document.items().stream())
              .filter(Value::isMap)
              .toList();
      if (documents.stream()
          .flatMap(document -> document.names().keySet().stream())
          .noneMatch(key -> TARGETS.contains(Words.normal(key)))) {
        return isAtTop(file);
      }
      for (Value document : documents) {
        Options own = new ScenarioReader(document, overriding).options();
        Stream.of(own, overriding)
            .flatMap(options -> Stream.of(Option.FIXTURE, Option.HOME).map(options::path))
            .filter(Objects::nonNull)
            .map(fixture -> real(Path.of(fixture)))
            // A fixture that holds its own scenario may hold others too.
            .filter(fixture -> !real(file.toAbsolutePath().resolveSibling("")).startsWith(fixture))
            .forEach(fixtures::add);
      }
      return true;
    } catch (UsageException mistake) {
      return true;
    }
  }

  private boolean isAtTop(Path file) {
    return top.resolve(name(file)).equals(file);
  }

  private boolean inFixture(Path path) {
    Path itself = real(path.toAbsolutePath().resolveSibling("")).resolve(name(path));
    return fixtures.stream()
        .anyMatch(fixture -> itself.startsWith(fixture) || real(path).startsWith(fixture));
  }

  private static void note(Consumer<String> notes, String what, Stream<Path> passed) {
    List<String> names = passed.map(Path::toString).toList();
    if (!names.isEmpty()) {
      notes.accept(
          "Not run, as "
              + what
              + ": "
              + String.join(", ", names.subList(0, Math.min(MAX_NAMED, names.size())))
              + (names.size() > MAX_NAMED ? " and " + (names.size() - MAX_NAMED) + " more" : "")
              + ". To run one, name it.");
    }
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }

  private static Path real(Path path) {
    return Path.of(Resolver.realPath(path.toAbsolutePath().toString()));
  }
}
