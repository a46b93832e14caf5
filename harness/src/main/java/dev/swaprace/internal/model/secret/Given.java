package dev.swaprace.internal.model.secret;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options.Variable;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Collect what a target was given that may be secret. The jobs of a search may add to it at once.
 */
public final class Given {
  final Set<Variable> variables = new LinkedHashSet<>();
  final Set<List<String>> commands = new LinkedHashSet<>();
  final Set<String> inputs = new LinkedHashSet<>();
  final Set<String> credentials = new LinkedHashSet<>();

  /** The names of the fixture's entries, which are no secret even if the input lists them. */
  final Set<String> entries = new HashSet<>();

  /** Take the options, as {@code Options.toMap} gives them. */
  public synchronized Given options(Map<String, List<String>> options) {
    new TreeMap<>(options).forEach((key, values) -> values.forEach(value -> option(key, value)));
    return this;
  }

  private void option(String key, String value) {
    if (key.equals(Option.STDIN_TEXT.key())) {
      input(value);
    } else if (!key.equals(Option.ENV.key())) {
      commands.add(List.of(value));
    } else if (value.indexOf('=') > 0 && !Mask.isIn(value)) {
      variables.add(Variable.parse(value));
    }
  }

  public synchronized Given command(List<String> words) {
    commands.add(words);
    return this;
  }

  /** Take Swaprace's own command line, with its options. */
  public synchronized Given typed(List<String> words) {
    TypedOptions.change(
        words,
        (option, value) -> {
          option(option.key(), value);
          return value;
        });
    return command(words);
  }

  public synchronized Given input(String text) {
    if (!text.isEmpty() && !text.startsWith(Mask.START)) {
      inputs.add(text);
    }
    return this;
  }

  public synchronized Given credential(String value) {
    credentials.add(value);
    return this;
  }

  public synchronized Given fixture(Stream<EntryName> names) {
    names.forEach(name -> entries.add(name.leaf()));
    return this;
  }

  /** Add all of another, which nothing changes meanwhile. */
  public synchronized Given and(Given other) {
    variables.addAll(other.variables);
    commands.addAll(other.commands);
    inputs.addAll(other.inputs);
    credentials.addAll(other.credentials);
    entries.addAll(other.entries);
    return this;
  }
}
