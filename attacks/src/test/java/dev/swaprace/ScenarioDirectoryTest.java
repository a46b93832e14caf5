package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.yaml.ScenarioFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScenarioDirectoryTest {
  private static final String SCENARIO = "command: [\"true\"]\n";

  @TempDir Path top;
  private final List<String> notes = new ArrayList<>();

  private void file(String name, String content) throws IOException {
    Files.createDirectories(top.resolve(name).getParent());
    Files.writeString(top.resolve(name), content);
  }

  private List<String> names() {
    return ScenarioFiles.read(List.of(top), Options.none(), notes::add).stream()
        .map(ScenarioDefinition::name)
        .toList();
  }

  @Test
  void scenariosAtAnyDepthAreFoundOnceAndHiddenOnesNot() throws IOException {
    file("z.yaml", SCENARIO);
    file("a/b.yaml/deep.yml", SCENARIO);
    file(".git/hidden.yaml", SCENARIO);
    Files.createSymbolicLink(top.resolve("a/loop"), Path.of(".."));
    assertThat(names()).containsExactly("z", "deep");
    assertThat(notes).isEmpty();
  }

  @Test
  void whatIsNoScenarioIsPassedOverAndNamed(@TempDir Path elsewhere) throws IOException {
    file("races/one.yaml", SCENARIO + "fixture: ../fixture");
    file("fixture/data.yaml", "a: b");
    file("fixture/task.yaml", SCENARIO);
    file("fixture/broken.yaml", "{");
    file("data/settings.yaml", "services: {web: {command: serve}}");
    Files.createSymbolicLink(top.resolve("shared"), elsewhere);
    assertThat(names()).containsExactly("one");
    assertThat(String.join("\n", notes))
        .contains("settings.yaml", "task.yaml", "broken.yaml", top + "/shared")
        .doesNotContain("data.yaml");
  }

  @Test
  void aFixtureThatHoldsItsOwnScenarioHidesNoOther() throws IOException {
    file("one.yaml", SCENARIO + "fixture: .");
    file("more/two.yaml", SCENARIO);
    assertThat(names()).containsExactly("one", "two");
  }

  @Test
  void aBrokenScenarioInASubdirectoryIsRefused() throws IOException {
    file("one.yaml", SCENARIO);
    file("more/two.yaml", "command: [");
    assertThatThrownBy(this::names).hasMessageContaining("two.yaml:1: This is not valid YAML");
  }
}
