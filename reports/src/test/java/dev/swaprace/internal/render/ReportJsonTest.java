package dev.swaprace.internal.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportJsonTest {
  @TempDir Path directory;

  private Report read(String json) throws IOException {
    return ReportJson.read(Files.writeString(directory.resolve("report.json"), json));
  }

  @Test
  void hostileNamesRoundTrip() throws IOException {
    assertThat(read(ReportJson.write(Samples.hostile()))).isEqualTo(Samples.hostile());
  }

  @Test
  void choicesAreWrittenAsWords() {
    Finding leak = Samples.finding("c", Harm.DESCRIPTOR_LEAK, Severity.WARNING, "a");
    assertThat(ReportJson.write(Samples.report(Samples.scenario("s", leak))))
        .contains(
            "\"formatVersion\": 2", "\"verdict\": \"green\"", "\"harm\": \"descriptor-leak\"");
  }

  @Test
  void unknownKeysAreIgnored() throws IOException {
    String json =
        ReportJson.write(Samples.hostile())
            .replace("\"calls\"", "\"x\": [{\"y\": null}, 1.5, true], \"calls\"");
    assertThat(read(json)).isEqualTo(Samples.hostile());
  }

  @Test
  void aFileCutAnywhereIsRefused() {
    String json =
        ReportJson.write(Samples.report(Samples.scenario("s", Samples.error("c")))).strip();
    for (int length = 0; length < json.length(); length += 7) {
      String cut = json.substring(0, length);
      assertThatThrownBy(() -> read(cut))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining("is truncated");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "<html>|it is not JSON (line 1)",
        "{} {}|it is not JSON",
        "[1]|it has no formatVersion",
        "null|it has no formatVersion",
        "{\"formatVersion\": 3}|Upgrade Swaprace",
        "{\"formatVersion\": 1}|$.verdict is missing",
        "{\"formatVersion\": 1, \"verdict\": 0}|$.verdict is not a string",
        "{\"formatVersion\": 1, \"verdict\": \"blue\"}|unknown value \"blue\""
      })
  void aForeignOrNewerFileIsRefusedWithItsCause(String json, String cause) {
    assertThatThrownBy(() -> read(json))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aMissingFileOrADirectoryIsNamed() {
    assertThatThrownBy(() -> ReportJson.read(directory.resolve("x")))
        .hasMessageContaining("no such file");
    assertThatThrownBy(() -> ReportJson.read(directory)).hasMessageContaining("is a directory");
  }
}
