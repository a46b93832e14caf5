package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.stack.NodeStack;
import java.util.Map;

/**
 * Add an item to a variable that holds a list, or set one that holds a single value.
 *
 * @param separator what stands between the list's items; empty for a single value
 * @param first whether the item goes before those of the project
 */
public record Addition(String variable, String item, String separator, boolean first) {
  static Addition value(String variable, String value) {
    return new Addition(variable, value, "", false);
  }

  /** Node must load Swaprace's scripts before the project's. */
  static Addition nodeScript(String path) {
    return new Addition("NODE_OPTIONS", NodeStack.requiring(path), " ", true);
  }

  static Addition pythonPath(String directory) {
    return new Addition("PYTHONPATH", directory, ":", false);
  }

  /** Make it, unless the variable has the item already, or has a single value of its own. */
  void applyTo(Map<String, String> environment) {
    String given = environment.getOrDefault(variable, "");
    if (given.isEmpty()) {
      environment.put(variable, item);
    } else if (!separator.isEmpty() && !given.contains(item)) {
      environment.put(variable, first ? item + separator + given : given + separator + item);
    }
  }
}
