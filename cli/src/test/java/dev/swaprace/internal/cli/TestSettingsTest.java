package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A project's settings give a bare command what the command line would. */
class TestSettingsTest {
  @TempDir Path place;

  private TestSettings read(String yaml, Map<String, List<String>> typed, String... words)
      throws IOException {
    Files.writeString(place.resolve("swaprace.yaml"), yaml);
    return TestSettings.of(typed, List.of(words), place.toString());
  }

  @Test
  void theCommandLineReplacesAKeyAndLeavesTheOthers() throws IOException {
    String yaml =
        "\uFEFFcommand: mvn -B test\r\nfollows-links: [a/**, b]\r\nexclude: c\r\nfresh: yes\r\n";

    TestSettings bare = read(yaml, Map.of());
    TestSettings typed =
        read(yaml, Map.of("follows-links", List.of("d"), "fresh", List.of("false")), "pytest");

    assertThat(bare.command()).containsExactly("mvn", "-B", "test");
    assertThat(bare.suite().search().all(Option.FOLLOWS_LINKS)).containsExactly("a/**", "b");
    assertThat(List.of(bare.fresh(), typed.fresh())).containsExactly(true, false);
    assertThat(typed.command()).containsExactly("pytest");
    assertThat(typed.suite().search().all(Option.FOLLOWS_LINKS)).containsExactly("d");
    assertThat(typed.suite().exclude()).containsExactly("c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "budget: soon|a time above zero",
        "version: 2|only version 1",
        "jobs: [1, 2]|One value belongs here",
        "against:|has no value",
        "follows-links: **|Put quotes round a glob",
        "command: pytest -k 'not slow'|as a list"
      })
  void aMistakeIsNamedWithItsLine(String line, String remedy) {
    assertThatThrownBy(() -> read("verbose: no\n" + line, Map.of()))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("swaprace.yaml:2: ", remedy);
  }
}
