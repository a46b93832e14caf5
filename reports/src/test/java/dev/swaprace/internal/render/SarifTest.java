package dev.swaprace.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SarifTest {
  private static final String PLACE = "/results/0/locations/0/physicalLocation";

  @TempDir Path repository;

  private static JsonNode run(Report report) {
    return JsonMapper.shared().readTree(new Sarif().render(report, Samples.JSON)).at("/runs/0");
  }

  private JsonNode run(Origin.From from, String source, String... files) throws IOException {
    Files.createDirectory(repository.resolve(".git"));
    for (String file : files) {
      Files.createDirectories(repository.resolve(file).getParent());
      Files.createFile(repository.resolve(file));
    }
    Path here = Files.createDirectories(repository.resolve("app"));
    Origin origin = new Origin(from, source, 7, here.toString(), List.of("sh", "{here}/clean.sh"));
    return run(
        Samples.report(Samples.from(Samples.scenario("s", Samples.error("c")), origin, Map.of())));
  }

  @Test
  void aResultStandsOnItsSourceLineInAnyModule() throws IOException {
    JsonNode run = run(Origin.From.CHECK, "", "lib/src/main/java/com/acme/Cache.java");
    assertThat(run.at(PLACE + "/artifactLocation/uri").asString())
        .isEqualTo("lib/src/main/java/com/acme/Cache.java");
    assertThat(run.at(PLACE + "/region/startLine").asInt()).isEqualTo(47);
    JsonNode flow = run.at("/results/0/codeFlows/0/threadFlows/0/locations");
    assertThat(flow.findValuesAsString("text"))
        .map(text -> text.split(":")[0])
        .containsExactly("check", "attacker", "use", "harm");
    assertThat(flow.findValuesAsString("startLine")).containsExactly("41", "47", "44", "47");
  }

  @ParameterizedTest
  @CsvSource({
    "FILE,a b#.yaml,app/a b#.yaml,app/a%20b%23.yaml",
    "JUNIT,a.CacheTest$Inner#evicts,app/src/test/java/a/CacheTest.java,app/src/test/java/a/CacheTest.java",
    "CHECK,'',app/clean.sh,app/clean.sh",
    "PROVIDED,'',app/pom.xml,app/pom.xml"
  })
  void withNoSourceLineAResultStandsOnWhatDefinesTheScenario(
      Origin.From from, String source, String file, String uri) throws IOException {
    assertThat(run(from, source, file).at(PLACE + "/artifactLocation/uri").asString())
        .isEqualTo(uri);
  }

  @Test
  void aRuleHasWhatCodeScanningShows() {
    JsonNode run = run(Samples.report(Samples.scenario("s", Samples.error("c"))));
    JsonNode rule = run.at("/tool/driver/rules/0");
    assertThat(List.of("/shortDescription/text", "/fullDescription/text", "/help/text"))
        .noneMatch(key -> rule.at(key).isMissingNode());
    assertThat(rule.at("/properties/security-severity").asString()).isEqualTo("7.0");
    assertThat(rule.at("/properties/tags").toString()).contains("external/cwe/cwe-363");
    assertThat(run.at("/results/0/ruleId")).isEqualTo(rule.at("/id"));
    assertThat(run.at("/results/0/partialFingerprints").toString())
        .isEqualTo("{\"swaprace/v1\":\"" + Samples.error("c").id() + "\"}");
    assertThat(run.at("/invocations/0/executionSuccessful").asBoolean()).isTrue();
  }

  @Test
  void anInconclusiveRunIsNotASuccess() {
    JsonNode run =
        run(Samples.report(Samples.scenario("s").with(List.of(), List.of("The budget ended."))));
    assertThat(run.at("/invocations/0").toString())
        .contains("\"executionSuccessful\":false", "s: The budget ended.");
  }

  @Test
  void hostileNamesMakeNoLinkOrPlaceholder() {
    JsonNode run = run(Samples.hostile());
    assertThat(run.findValuesAsString("text"))
        .allMatch(text -> text.matches("[ -~]*") && !text.contains("[c](d)"));
    assertThat(run.at("/results/0/message/text").asString()).contains("\\[c\\](d)", "{{0}}");
  }

  @Test
  void anAcceptedFindingOpensNoAlertAndKeepsItsReason() {
    JsonNode run =
        run(Samples.report(Samples.scenario("s", Samples.error("c").withAccepted("It is ours."))));
    assertThat(run.at("/results")).isEmpty();
    assertThat(run.at("/invocations/0").toString())
        .contains("\"executionSuccessful\":true", Samples.error("c").id(), "It is ours.");
  }
}
