package dev.swaprace.internal.agent;

import dev.swaprace.internal.system.reflect.Foreign;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Learn the configuration parameters that the JUnit Platform's launcher has, whoever gave them. */
final class PlatformParameters {
  /** Before version 1.9 the Platform answers for a key, but lists none. */
  private final Set<String> keys = new HashSet<>();

  private Map<String, String> current = Map.of();

  /** Learn a key that was given to the builder of a request. */
  synchronized void given(String key) {
    keys.add(key);
  }

  /** Take the request that an engine is about to execute. */
  synchronized void read(Foreign request) throws ReflectiveOperationException {
    Foreign parameters = request.call("getConfigurationParameters");
    try {
      parameters.call("keySet").items().forEach(key -> keys.add(key.text()));
    } catch (NoSuchMethodException old) {
      // The given keys must do.
    }
    Map<String, String> found = new TreeMap<>();
    for (String key : keys) {
      if (!key.isBlank()) {
        // Each system property is a parameter too, and a rerun gets those as properties.
        ((Optional<?>) parameters.call("get", key).value())
            .filter(value -> !value.equals(System.getProperty(key)))
            .ifPresent(value -> found.put(key, value.toString()));
      }
    }
    current = found;
  }

  synchronized Map<String, String> current() {
    return current;
  }
}
