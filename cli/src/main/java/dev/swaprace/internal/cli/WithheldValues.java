package dev.swaprace.internal.cli;

import dev.swaprace.internal.intercept.process.OwnInput;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.options.Options.Variable;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Given;
import dev.swaprace.internal.model.secret.Mask;
import dev.swaprace.internal.model.secret.Needs;
import dev.swaprace.internal.model.secret.Outline;
import dev.swaprace.internal.model.secret.Secrets;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Give a replay what its report withholds: from its own options, the scenario, its environment and
 * its input.
 */
final class WithheldValues {
  private final Options given;
  private final Terminal terminal;
  private final StreamedInput streamed = new StreamedInput();
  private final Set<String> announced = new HashSet<>();
  private final Set<String> lacks = new LinkedHashSet<>();
  private @Nullable Options piped;

  /** Take the options of the replay. */
  WithheldValues(Options given, Terminal terminal) {
    this.given = given;
    this.terminal = terminal;
  }

  /**
   * Give a scenario's options in full, with those of the replay over them.
   *
   * @param own those that the scenario's file or code sets today
   */
  Map<String, List<String>> options(ScenarioReport scenario, Options own) {
    Map<String, List<String>> options = new LinkedHashMap<>(scenario.options());
    Map<String, List<String>> known = own.toMap();
    List<String> stored = options.getOrDefault(Option.STDIN_TEXT.key(), List.of());
    Options input =
        given.hasInput()
            ? streamed.inPlace(given)
            : stored.stream().anyMatch(Mask::isIn) ? input(stored.get(0), own) : null;
    if (input != null) {
      options.keySet().removeAll(List.of(Option.STDIN.key(), Option.STDIN_TEXT.key()));
    }
    Secrets secrets =
        new Secrets(
            new Given().options(given.toMap()).options(input == null ? Map.of() : input.toMap()));
    options.replaceAll(
        (key, values) ->
            IntStream.range(0, values.size())
                .mapToObj(
                    i -> {
                      String value = values.get(i);
                      if (!Mask.isIn(value)) {
                        return value;
                      }
                      List<String> candidates = known.getOrDefault(key, List.of());
                      return key.equals(Option.ENV.key())
                          ? variable(value, candidates, secrets)
                          : candidates.stream()
                              .skip(i)
                              .filter(full -> Mask.fits(value, full))
                              .findFirst()
                              .orElseGet(() -> fill(value, secrets));
                    })
                .toList());
    if (input != null) {
      Option form = input.has(Option.STDIN) ? Option.STDIN : Option.STDIN_TEXT;
      options.put(
          form.key(),
          List.of(
              form == Option.STDIN ? input.absolute(input.text(form, "")) : input.text(form, "")));
      compareInput(stored, input);
    }
    return options;
  }

  private Options input(String stored, Options own) {
    if (stored.startsWith(Mask.PLAIN) && own.has(Option.STDIN_TEXT)) {
      return own;
    }
    if (piped == null) {
      piped =
          OwnInput.now() == OwnInput.NONE
              ? Options.none()
              : streamed.inPlace(given.with(Option.STDIN, "-"));
    }
    if (piped.text(Option.STDIN_TEXT, "").isEmpty()) {
      lacks.add(Needs.lack(Mask.INPUT, stored));
    }
    return piped;
  }

  /** With another input, a replay that does no harm would pass for a fix. */
  private void compareInput(List<String> stored, Options input) {
    String text = input.text(Option.STDIN_TEXT, "");
    if (!text.isEmpty()
        && stored.stream()
            .anyMatch(was -> Mask.isIn(was) && !was.endsWith(" " + Outline.of(text)))) {
      say(
          "This input is not that of the report, so the finding may not come back for that reason"
              + " alone. Give the same.");
    }
  }

  private String variable(String stored, List<String> own, Secrets secrets) {
    String name = stored.substring(0, stored.indexOf('=') + 1);
    boolean typed = !Mask.labels(stored).contains("");
    Optional<String> found =
        Stream.concat(typed ? Stream.empty() : own.stream(), given.all(Option.ENV).stream())
            .filter(pair -> pair.startsWith(name))
            .reduce((first, later) -> later);
    if (found.isEmpty() && Mask.labels(stored).stream().noneMatch(label -> label.startsWith("$"))) {
      lacks.add("the value in " + Mask.plain(stored) + " (give --env " + name + "VALUE)");
      return stored;
    }
    return found.orElseGet(() -> fill(stored, secrets));
  }

  /** Give the arguments in full, once the options are. */
  List<String> words(List<String> stored, Map<String, List<String>> options) {
    Secrets secrets = new Secrets(new Given().options(given.toMap()).options(options));
    return IntStream.range(0, stored.size())
        .mapToObj(
            i ->
                fill(
                    stored.get(i),
                    i > 0 && stored.get(i).startsWith("<") ? stored.get(i - 1) + " " : "",
                    secrets))
        .toList();
  }

  private String fill(String text, Secrets secrets) {
    return fill(text, "", secrets);
  }

  private String fill(String text, String before, Secrets secrets) {
    return Mask.fill(
        text,
        label -> {
          Optional<String> value = secrets.valueOf(label).filter(found -> !found.isEmpty());
          if (value.isEmpty()) {
            lacks.add(Needs.lack(label, before + text));
          } else if (label.startsWith("$")
              && given.environment().stream()
                  .map(Variable::name)
                  .noneMatch(label.substring(1)::equals)) {
            say(
                "The report withholds "
                    + label.substring(1)
                    + ", so the replay takes it from this environment.");
          }
          return value;
        });
  }

  private void say(String message) {
    if (announced.add(message)) {
      terminal.error(message);
    }
  }

  /** Refuse to go on with a mask in the place of a value. */
  void requireAll() {
    if (!lacks.isEmpty()) {
      throw Needs.refusal(lacks);
    }
  }
}
