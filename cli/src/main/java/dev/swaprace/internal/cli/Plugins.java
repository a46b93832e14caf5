package dev.swaprace.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.swaprace.Scenario;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.ClassPath;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.targets.FiveSystems;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/**
 * Let {@code ServiceLoader} find the user's moves, scenarios and targets on {@code --class-path}.
 */
final class Plugins {
  private Plugins() {}

  static void load(Options options) {
    List<URL> urls = new ArrayList<>();
    try {
      for (String entry :
          options.has(Option.CLASS_PATH)
              ? options.text(Option.CLASS_PATH, "").split(":")
              : new String[0]) {
        File file = new File(options.absolute(entry));
        File[] jars =
            file.getName().equals("*")
                ? requireNonNull(file.getParentFile())
                    .listFiles((directory, name) -> name.endsWith(".jar"))
                : null;
        for (File each : jars == null ? new File[] {file} : jars) {
          urls.add(each.toURI().toURL());
        }
      }
    } catch (IOException e) {
      throw new UsageException(
          "The class path cannot be used (" + Text.summary(e) + "). Check --class-path.", e);
    }
    if (!urls.isEmpty()) {
      Thread.currentThread()
          .setContextClassLoader(
              new URLClassLoader(urls.toArray(new URL[0]), Plugins.class.getClassLoader()));
    }
  }

  /**
   * Say what is missing from the class path. Where it serves only to find plug-ins, refuse a
   * missing jar, since its scenarios and moves would be left out and the rest could be green.
   */
  static void requireWhole(Options options, boolean onlyPlugins, Terminal terminal) {
    ClassPath path = ClassPath.of(options);
    if (path.missing().isEmpty()) {
      return;
    }
    if (onlyPlugins
        && (path.missing().equals(path.entries())
            || path.missing().stream().anyMatch(entry -> entry.endsWith(".jar")))) {
      throw new UsageException(path.complaint());
    }
    terminal.error(path.complaint());
  }

  static List<ScenarioDefinition> provided() {
    return definitions(
        () ->
            ServiceLoader.load(Scenario.Provider.class).stream()
                .flatMap(provider -> provider.get().scenarios().stream())
                .toList());
  }

  static List<ScenarioDefinition> fiveSystems() {
    return definitions(new FiveSystems());
  }

  private static List<ScenarioDefinition> definitions(Scenario.Provider provider) {
    try {
      return provider.scenarios().stream().map(ScenarioDefinition::of).toList();
    } catch (ServiceConfigurationError e) {
      throw new UsageException(
          "A plug-in did not load ("
              + e.getMessage()
              + "). Check its entry in META-INF/services, and --class-path.",
          e);
    }
  }
}
