package dev.swaprace.internal.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.render.Samples;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AcceptedTest {
  private static final Finding FINDING = Samples.error("c");

  @TempDir Path directory;

  private Accepted read(String text) throws IOException {
    return Accepted.read(Files.writeString(directory.resolve("accepted.txt"), text));
  }

  @Test
  void anAcceptedFindingStaysVisibleAndFailsNothing() throws IOException {
    Accepted accepted =
        read(
            "\uFEFFversion 1\r\n# ours\r\n\r\n"
                + FINDING.id()
                + "\u00A0\tonly root writes there\r\n");
    Report report = accepted.apply(Samples.report(Samples.scenario("s", FINDING)));
    assertThat(report.verdict()).isEqualTo(Verdict.GREEN);
    assertThat(report.notes()).isEmpty();
    assertThat(Console.render(report, Samples.JSON))
        .contains("ACCEPTED  " + FINDING.id(), ": only root writes there");
  }

  @Test
  void acceptingDoesNotHideThatARunWasInconclusive() throws IOException {
    ScenarioReport scenario =
        Samples.scenario("s").with(List.of(FINDING), List.of("The budget ended."));
    assertThat(read(FINDING.id() + " fine").apply(scenario).verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void anAcceptedCauseCoversOnlyWhatItLists() throws IOException {
    Report first = Samples.report(Samples.scenario("s", FINDING));
    AcceptedLine line =
        new Acceptable(first, Accepted.NONE, "It is: ours,\n and safe").all().get(0);
    Accepted accepted = read("version 2\n" + line.text());

    assertThat(line.text()).endsWith(" in Cache.java evict: It is: ours, and safe");
    assertThat(accepted.apply(Samples.scenario("s", FINDING, Samples.error("d"))).findings())
        .extracting(Finding::accepted)
        .containsExactly("It is: ours, and safe", null);
    assertThat(new Acceptable(first, accepted, "again").all()).isEmpty();
  }

  @Test
  void linesAreNotAllAcceptedAfterARunThatWasCutShort() throws IOException {
    ScenarioReport whole =
        Samples.suite(
            List.of(
                Samples.reached("a", 1, Suite.State.RACED),
                Samples.reached("b", 2, Suite.State.NOT_RACED)),
            List.of());
    ScenarioReport cut = whole.with(List.of(), List.of("The budget ended."));
    AcceptedLine line = new Acceptable(Samples.report(whole), Accepted.NONE, "ours").all().get(0);

    assertThat(read(line.text()).apply(whole).verdict()).isEqualTo(Verdict.GREEN);
    assertThat(new Acceptable(Samples.report(cut), Accepted.NONE, "ours").all()).isEmpty();
  }

  @Test
  void aStaleIdIsNoted() throws IOException {
    Report report = read("0123abcd gone").apply(Samples.report(Samples.scenario("s", FINDING)));
    assertThat(report.verdict()).isEqualTo(Verdict.RED);
    assertThat(report.notes()).singleElement().asString().contains("0123abcd is stale");
  }

  @ParameterizedTest
  @CsvSource({
    "0123abcd,has no reason",
    "0123abcd #,has no reason",
    "xyz why,is not a finding's id",
    "version 3,only versions 1 and 2",
    "cause 0123abcd in a.py f:,has no reason",
    "cause in a.py f: why,not of the form",
    "aaaaaaaa again,listed twice"
  })
  void aMistakeIsNamedWithItsLine(String line, String cause) {
    assertThatThrownBy(() -> read("aaaaaaaa fine\n" + line))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("accepted.txt:2: ", cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
  void aFileThatPowerShellWroteIsRead(String encoding, @TempDir Path place) throws IOException {
    Finding finding = Samples.error("c");
    String line = finding.id() + "  Déjà vu\r\n";
    Path file = Files.write(place.resolve("accepted"), ("\uFEFF" + line).getBytes(encoding));
    assertThat(Accepted.read(file).apply(Samples.scenario("s", finding)).findings())
        .extracting(Finding::accepted)
        .containsExactly("Déjà vu");
    Files.write(file, line.getBytes(encoding));
    assertThatThrownBy(() -> Accepted.read(file))
        .hasMessageContaining("UTF-16 with no byte-order mark");
  }
}
