package dev.swaprace.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class SchemaTest {
  private static List<?> errors(String schema, String json) {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
        .getSchema(schema, InputFormat.JSON)
        .validate(
            json,
            InputFormat.JSON,
            context -> context.executionConfig(config -> config.formatAssertionsEnabled(true)));
  }

  @Test
  void reportsFitTheirSchemaWhichNamesEveryKey() {
    String closed =
        Html.resource("report.schema.json")
            .replace("\"required\":", "\"additionalProperties\": false, \"required\":");
    Finding[] all =
        Stream.of(Harm.values())
            .map(harm -> Samples.finding(harm.name(), harm, Severity.ERROR, "a"))
            .toArray(Finding[]::new);
    String json = ReportJson.write(Samples.report(Samples.scenario("s", all)));
    assertThat(errors(closed, json)).isEmpty();
    assertThat(errors(closed, ReportJson.write(Samples.hostile()))).isEmpty();
    assertThat(errors(closed, json.replace("\"harm\":", "\"hurt\":"))).isNotEmpty();
  }

  @Test
  void sarifFitsTheOfficialSchema() throws IOException {
    Path file = Path.of(System.getProperty("sarif.schema", "../../shared/sarif-schema-2.1.0.json"));
    Assumptions.assumeTrue(
        Files.exists(file), "The SARIF schema is absent. Name a copy with -Dsarif.schema=FILE.");
    String schema = Files.readString(file);
    for (Report report :
        List.of(
            Samples.hostile(),
            Samples.report(),
            Samples.report(Samples.scenario("s", Samples.error("c"))))) {
      String sarif = new Sarif().render(report, Samples.JSON);
      assertThat(errors(schema, sarif)).isEmpty();
      assertThat(errors(schema, sarif.replace("\"driver\"", "\"rider\""))).isNotEmpty();
    }
  }
}
