package dev.swaprace.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.system.linux.Pinned;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tell Maven and Gradle to run all the tests that they can, even after one has failed. */
final class BuildSwitches {
  private static final Pattern RUNS_TESTS =
      Pattern.compile("([^-].*:)?(test|package|integration-test|verify)(@.*)?");
  private static final Pattern PUBLISHES =
      Pattern.compile("(?!-).*(install|deploy|release|publish|push).*");

  private BuildSwitches() {}

  /** Give Maven's, for a command with these words after its program. */
  static List<String> ofMaven(List<String> words, Example.@Nullable Test only) {
    List<String> switches = new ArrayList<>(List.of("--fail-at-end"));
    // That alone skips the modules that need a failed one. But code whose tests fail must not be
    // published, which the project's default goal may do too.
    if (words.stream().anyMatch(RUNS_TESTS.asMatchPredicate())
        && words.stream().noneMatch(PUBLISHES.asMatchPredicate())) {
      switches.add("-Dmaven.test.failure.ignore=true");
    }
    if (only != null) {
      switches.addAll(List.of("-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"));
    }
    return switches;
  }

  /**
   * Give Gradle's, and write the script that they name. A daemon that is running takes no agent
   * from the environment, and tests that are up to date would not run.
   */
  static List<String> ofGradle(String script, String agent, Example.@Nullable Test only) {
    String type =
        only == null || !only.name().matches("(?s)[\\w.$]+#.*")
            ? ""
            : only.name().replaceFirst("(?s)[$#].*", "");
    String text =
        """
        allprojects {
          tasks.withType(Test).configureEach {
            jvmArgumentProviders.add({ -> [%s] } as CommandLineArgumentProvider)
            outputs.upToDateWhen { false }
            outputs.cacheIf { false }
            if (%s) {
              filter.includeTestsMatching(%2$s + '*')
              filter.failOnNoMatchingTests = false
            }
          }
        }
        """
            .formatted(groovy(agent), groovy(type));
    Pinned.writeFile(script, text.getBytes(UTF_8), 0644, 0, 0);
    return List.of("--continue", "--init-script", script);
  }

  private static String groovy(String text) {
    return "new String('"
        + Base64.getEncoder().encodeToString(text.getBytes(UTF_8))
        + "'.decodeBase64(), 'UTF-8')";
  }
}
