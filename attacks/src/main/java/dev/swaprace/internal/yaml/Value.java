package dev.swaprace.internal.yaml;

import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Read one value of a scenario file, and blame its line for any mistake. Scalars stay the text that
 * was typed.
 */
record Value(Path file, Node node) {
  int line() {
    return node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
  }

  UsageException mistake(String message) {
    return new UsageException(file + ":" + line() + ": " + message);
  }

  /** Do something with this value, and put the line on what it refuses. */
  <T> T check(Supplier<T> use) {
    try {
      return use.get();
    } catch (UsageException e) {
      throw String.valueOf(e.getMessage()).startsWith(file + ":")
          ? e
          : mistake(String.valueOf(e.getMessage()));
    }
  }

  boolean isText() {
    return node instanceof ScalarNode;
  }

  boolean isMap() {
    return node instanceof MappingNode;
  }

  boolean isEmpty() {
    return node instanceof ScalarNode scalar && scalar.isPlain() && scalar.getValue().isEmpty();
  }

  String text() {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    // Unquoted, a placeholder is a map with one key and no value.
    if (node instanceof MappingNode map
        && map.getValue().size() == 1
        && new Value(file, map.getValue().get(0).getValueNode()).isEmpty()
        && map.getValue().get(0).getKeyNode() instanceof ScalarNode key
        && Set.of("root", "here", "dir", "granted", "outside", "port").contains(key.getValue())) {
      return "{" + key.getValue() + "}";
    }
    throw mistake(
        "One value belongs here, not a list or a map. If it holds \": \" or starts with a bracket,"
            + " put quotes round it.");
  }

  /** Read a list. A single value is a list of one. */
  List<Value> items() {
    return node instanceof SequenceNode list
        ? list.getValue().stream().map(item -> new Value(file, item)).toList()
        : isEmpty() ? List.of() : List.of(this);
  }

  /** Read a map whose keys are the user's own names. */
  Map<String, Value> names() {
    return map(Value::text);
  }

  /** Read a map whose keys must be among these, in any letter case. */
  Map<String, Value> keys(Collection<String> valid) {
    return map(
        key -> {
          String word = Words.normal(key.text());
          if (!valid.contains(word)) {
            throw key.mistake(
                "Unknown key \""
                    + key.text()
                    + "\". The nearest valid key is \""
                    + Words.nearest(word, valid)
                    + "\".");
          }
          return word;
        });
  }

  private Map<String, Value> map(Function<Value, String> naming) {
    return map(naming, new HashSet<>());
  }

  /** A map that has been merged once adds nothing the next time. */
  private Map<String, Value> map(Function<Value, String> naming, Set<Node> done) {
    if (isEmpty()) {
      return Map.of();
    }
    if (!(node instanceof MappingNode map)) {
      throw mistake(
          "Keys with values belong here. Write each as \"key: value\", with a space after the"
              + " colon.");
    }
    Map<String, Value> values = new LinkedHashMap<>();
    List<Value> merged = new ArrayList<>();
    for (NodeTuple tuple : map.getValue()) {
      Value key = new Value(file, tuple.getKeyNode());
      Value value = new Value(file, tuple.getValueNode());
      if (key.node instanceof ScalarNode scalar
          && scalar.isPlain()
          && scalar.getValue().equals("<<")) {
        merged.addAll(value.items());
      } else if (values.put(naming.apply(key), value) != null) {
        throw key.mistake("The key \"" + key.text() + "\" comes twice. Keep one.");
      }
    }
    // As in YAML 1.1: the map's own keys win, and then those of the earlier merge.
    for (Value source : merged) {
      if (!source.isMap() || source.node.equals(node) || source.node.isRecursive()) {
        throw source.mistake(
            "The key << takes the alias of another map, or a list of them, as in \"<<: *base\".");
      }
      if (done.add(source.node)) {
        source.map(naming, done).forEach(values::putIfAbsent);
      }
    }
    return values;
  }
}
