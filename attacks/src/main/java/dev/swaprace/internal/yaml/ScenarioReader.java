package dev.swaprace.internal.yaml;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.swaprace.Command;
import dev.swaprace.Outcome;
import dev.swaprace.Sandbox;
import dev.swaprace.Scenario;
import dev.swaprace.Swap;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.harm.CheckFailed;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Turn one YAML document into a scenario. Relative paths start at the file's directory. */
final class ScenarioReader {
  private static final int FORMAT_VERSION = 1;
  private static final List<String> OWN_KEYS =
      List.of(
          "version",
          "target",
          "files",
          "decoys",
          "swaps",
          "before",
          "after",
          "run-again",
          "expect");

  private final Value document;
  private final Map<String, Value> keys;
  private final String directory;
  private final Options overriding;
  private final List<Consumer<Sandbox>> setUp = new ArrayList<>();

  ScenarioReader(Value document, Options overriding) {
    this.overriding = overriding;
    this.document = document;
    directory = Paths.parent(document.file().toAbsolutePath().toString());
    // A newer file may have newer keys, so its version is the first thing to say.
    document
        .names()
        .forEach(
            (key, value) -> {
              if (Words.normal(key).equals("version")
                  && !value.text().strip().matches(FORMAT_VERSION + "(\\.0)?")) {
                throw value.mistake(
                    "This Swaprace reads version "
                        + FORMAT_VERSION
                        + " of scenario files, not \""
                        + value.text()
                        + "\". Upgrade Swaprace.");
              }
            });
    keys =
        new LinkedHashMap<>(
            document.keys(
                Stream.of(
                        OWN_KEYS.stream(),
                        TargetKeys.KEYS.stream(),
                        Arrays.stream(Option.values()).map(Option::key))
                    .flatMap(each -> each)
                    .toList()));
    keys.values().removeIf(Value::isEmpty);
    Value fixture = keys.get("fixture");
    if (fixture != null && fixture.isMap()) {
      files(requireNonNull(keys.remove("fixture")));
    }
  }

  ScenarioDefinition read(String defaultName) {
    Options options = options();
    with("files", this::files);
    with(
        "decoys",
        decoys ->
            decoys
                .names()
                .forEach(
                    (name, content) -> {
                      String inside = content.check(() -> Paths.creatable(name));
                      String text = content.text();
                      setUp.add(box -> box.decoy(inside, text));
                    }));
    if (keys.containsKey("stdin") && keys.containsKey("stdin-text")) {
      throw document.mistake("A scenario has one input. Give either \"stdin\" or \"stdin-text\".");
    }
    TargetKeys named = TargetKeys.read(document, keys, options, this::text, this::command);
    Command target = named.command();
    Swap swap = keys.containsKey("swaps") ? SwapReader.read(keys.get("swaps")) : null;
    List<List<String>> before = commands("before");
    List<List<String>> after = commands("after");
    Value again = keys.get("run-again");
    boolean runAgain = again != null && again.check(() -> Options.truth("run-again", again.text()));
    Scenario scenario =
        Scenario.of(
                options.text(Option.NAME, defaultName),
                box -> {
                  setUp.forEach(step -> step.accept(box));
                  before.forEach(command -> require(box, "before", command, named));
                  Outcome unused = swap == null ? box.race(target) : box.race(swap, target);
                  if (runAgain) {
                    box.run(target);
                  }
                  after.forEach(command -> require(box, "after", command, named));
                })
            .on(keys.containsKey("target") ? keys.get("target").text() : "");
    Value expect = keys.get("expect");
    if (expect != null && !(expect.isText() && Words.normal(expect.text()).equals("green"))) {
      for (Value harm : expect.items()) {
        scenario =
            scenario.expectRed(harm.check(() -> Words.parse(Harm.class, "harm", harm.text())));
      }
    }
    return ScenarioDefinition.of(scenario)
        .with(options)
        .from(
            new Origin(
                Origin.From.FILE,
                document.file().toAbsolutePath().normalize().toString(),
                document.line(),
                options.here(),
                named.arguments()));
  }

  private void with(String key, Consumer<Value> use) {
    Optional.ofNullable(keys.get(key)).ifPresent(use);
  }

  private String text(Value value) {
    return value.text().replace("{dir}", directory);
  }

  private String path(String path) {
    return path.startsWith("/") || path.startsWith("{") || path.isBlank()
        ? path
        : Paths.join(directory, path);
  }

  Options options() {
    Options options = Options.none();
    for (Option option : Option.values()) {
      Value value = keys.get(option.key());
      if (value == null) {
        continue;
      }
      List<String> texts = new ArrayList<>();
      if (option == Option.ENV && value.isMap()) {
        value.names().forEach((name, content) -> texts.add(name + "=" + text(content)));
      } else if (option == Option.CLASS_PATH) {
        texts.add(
            value.items().stream()
                .flatMap(item -> Arrays.stream(text(item).split(":")))
                .map(this::path)
                .collect(joining(":")));
      } else if (option.repeats) {
        value.items().forEach(item -> texts.add(text(item)));
      } else {
        boolean ownInput = option == Option.STDIN && text(value).equals("-");
        texts.add(
            (option.isPath() && !ownInput) || option == Option.CWD
                ? path(text(value))
                : text(value));
      }
      for (String text : texts) {
        Options before = options;
        options = value.check(() -> before.with(option, text));
      }
      Options so = options;
      if (option == Option.MOVES) {
        value.check(() -> Moves.chosen(Moves.all(), so, false));
      }
    }
    Options effective = options.overriddenBy(overriding);
    for (Option option : List.of(Option.FIXTURE, Option.HOME)) {
      with(option.key(), value -> value.check(() -> Fixture.read(effective, option)));
    }
    return options;
  }

  private void files(Value files) {
    files
        .names()
        .forEach(
            (name, value) -> {
              String inside = value.check(() -> Paths.creatable(name));
              if (name.endsWith("/")) {
                if (!value.isEmpty()) {
                  throw value.mistake(
                      "A name that ends in / is an empty directory. Give each file in it a line of"
                          + " its own, as \""
                          + name
                          + "file\".");
                }
                setUp.add(box -> value.check(() -> box.directory(inside)));
              } else if (value.isMap()) {
                Value link = value.keys(List.of("link")).get("link");
                if (link == null) {
                  throw value.mistake("Give the file's text, or \"link: DESTINATION\".");
                }
                String destination = link.text();
                setUp.add(box -> value.check(() -> box.link(inside, destination)));
              } else {
                String content = value.text();
                setUp.add(box -> value.check(() -> box.file(inside, content)));
              }
            });
  }

  private List<String> command(Value value) {
    if (value.isText() && value.text().strip().contains(" ")) {
      throw value.mistake(
          "A command never passes through a shell, so it cannot be one string. Write it as a list,"
              + " as in [rm, -rf, \"{root}/tree\"].");
    }
    List<String> words = new ArrayList<>(value.items().stream().map(this::text).toList());
    if (words.isEmpty()
        || words.get(0).isBlank()
        || words.stream().anyMatch(word -> word.indexOf('\0') >= 0)) {
      throw value.mistake(
          "This command is empty, or holds a NUL. Name a program, then its arguments.");
    }
    if (words.get(0).contains("/")) {
      words.set(0, path(words.get(0)));
    }
    return words;
  }

  /** Read one command, or a list of them. */
  private List<List<String>> commands(String key) {
    Value value = keys.get(key);
    if (value == null || value.items().isEmpty()) {
      return List.of();
    }
    Value first = value.items().get(0);
    return first.isText() && !first.text().strip().contains(" ")
        ? List.of(command(value))
        : value.items().stream().map(this::command).toList();
  }

  private void require(Sandbox box, String when, List<String> command, TargetKeys target) {
    Outcome outcome = box.run(target.step(command));
    if (!outcome.succeeded()) {
      String label = when + ": " + String.join(" ", command).replace(directory, "{dir}");
      throw new CheckFailed(
          label,
          label
              + " "
              + outcome
              + (outcome.output().isBlank() ? "" : ": " + outcome.output().strip()));
    }
  }
}
