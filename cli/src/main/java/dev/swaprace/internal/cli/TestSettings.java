package dev.swaprace.internal.cli;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.suite.SuiteOptions;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.yaml.ProjectFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hold what {@code swaprace test} is to do: the project's settings, with the command line over
 * them.
 *
 * @param against a commit, or empty
 * @param history the file that keeps what was proved, or empty for the usual one
 * @param fresh whether what that holds is passed over
 */
record TestSettings(
    SuiteOptions suite, List<String> command, String against, String history, boolean fresh) {
  private static final List<String> OWN = List.of("against", "history", "fresh");

  /** Take the options and the command that were typed. An option replaces the file's whole. */
  static TestSettings of(Map<String, List<String>> typed, List<String> words, String here) {
    ProjectFile file = stored(here);
    Map<String, List<String>> given = new LinkedHashMap<>(file.options());
    // The first run must be able to make the report from which that file is written.
    given.computeIfPresent(
        Option.ACCEPTED.key(),
        (key, name) -> Files.exists(Path.of(here).resolve(last(name))) ? name : null);
    given.putAll(typed);
    String against = last(given.remove("against"));
    String history = last(given.remove("history"));
    boolean fresh = Syntax.take(given, "fresh");
    SuiteOptions suite = SuiteOptions.of(given, here).findingAccepted();
    List<String> unusedButChecked = suite.moves();
    List<String> command = words.isEmpty() ? file.command() : words;
    if (command.isEmpty()) {
      throw new UsageException("There is no command. " + remedyForNoCommand(here));
    }
    if (!against.isEmpty() && suite.search().shard().count() > 1) {
      throw new UsageException(
          "One shard cannot tell what is new. Leave out --against, merge the shards of each commit,"
              + " and use swaprace compare.");
    }
    return new TestSettings(
        against.isEmpty() ? suite : suite.toleratingCauses(), command, against, history, fresh);
  }

  private static String remedyForNoCommand(String here) {
    return Paths.upFrom(Paths.parent(here))
        .flatMap(above -> fileIn(above).stream())
        .findFirst()
        .filter(above -> fileIn(here).isEmpty())
        .map(
            above -> "Run this in " + above.getParent() + ", where " + above.getFileName() + " is.")
        .orElse(
            "Put the one that runs your tests after --, as in: swaprace test -- mvn test. Or give"
                + " it as \"command\" in swaprace.yaml.");
  }

  private static String last(@Nullable List<String> values) {
    return values == null || values.isEmpty() ? "" : values.get(values.size() - 1);
  }

  static Optional<Path> fileIn(String directory) {
    List<Path> files =
        ProjectFile.NAMES.stream()
            .map(name -> Path.of(directory, name))
            .filter(Files::exists)
            .toList();
    if (files.size() > 1) {
      throw new UsageException("There is both swaprace.yaml and swaprace.yml. Keep one.");
    }
    return files.stream().findFirst();
  }

  /** Read the project's file, if it has one. */
  static ProjectFile stored(String here) {
    Set<String> single = new HashSet<>(OWN);
    single.addAll(SuiteOptions.OWN);
    Set<String> lists = new HashSet<>(List.of("include", "exclude", Option.FAIL_ON.key()));
    SuiteOptions.SHARED.forEach(option -> (option.repeats ? lists : single).add(option.key()));
    ProjectFile file =
        fileIn(here)
            .map(OutputDirectory::shown)
            .map(path -> ProjectFile.read(path, single, lists, TestSettings::check))
            .orElse(ProjectFile.NONE);
    Map<String, List<String>> options = new LinkedHashMap<>(file.options());
    options.values().removeIf(List::isEmpty);
    options.computeIfPresent(Option.FAIL_ON.key(), (key, all) -> List.of(String.join(",", all)));
    return new ProjectFile(options, file.command());
  }

  private static void check(String key, String value) {
    if (List.of("fresh", "allow-unchanged", "unconfined").contains(key)) {
      boolean unused = Options.truth(key, value);
    } else if (value.isBlank()) {
      throw new UsageException("The key " + key + " has no value. Give it one, or remove it.");
    } else if (!OWN.contains(key)) {
      List<String> unused = SuiteOptions.of(Map.of(key, List.of(value)), "/").moves();
    }
  }
}
