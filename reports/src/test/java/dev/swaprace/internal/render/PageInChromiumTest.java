package dev.swaprace.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.system.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageInChromiumTest {
  private static final String VISIBLE =
      "[...document.querySelectorAll('.finding')].filter(f => f.checkVisibility()).length";

  @TempDir Path out;
  @TempDir Path profile;
  private Chromium browser;

  private void open(Report report) throws IOException {
    Optional<Path> program = Chromium.find();
    Assumptions.assumeTrue(program.isPresent(), "Chromium is not on the PATH.");
    browser = new Chromium(program.orElseThrow(), profile);
    browser.open(ReportFiles.write(report, out).resolveSibling("report.html"), profile);
  }

  @AfterEach
  void thePageMadeNoErrorAndNoRequest() {
    if (browser == null) {
      return;
    }
    try (Chromium closing = browser) {
      assertThat(
              closing.events(
                  "Runtime.exceptionThrown",
                  "Runtime.consoleAPICalled",
                  "Log.entryAdded",
                  "Page.javascriptDialogOpening"))
          .isEmpty();
      assertThat(closing.events("Network.requestWillBeSent"))
          .map(event -> event.at("/params/request/url").asString())
          .containsExactly(out.resolve("report.html").toUri().toString());
    }
  }

  private void choose(String id, String value) {
    browser.evaluate(
        "byId('%s').value = '%s'; byId('%s').dispatchEvent(new Event('input', {bubbles: true}))"
            .formatted(id, value, id));
  }

  @Test
  void filtersNarrowAThousandFindings() throws IOException {
    open(Samples.thousandFindings());
    assertThat(browser.evaluate(VISIBLE)).isEqualTo("1000");
    choose("status", "WARNING");
    assertThat(browser.evaluate(VISIBLE)).isEqualTo("500");
    choose("kind", "delete");
    assertThat(browser.evaluate(VISIBLE)).isEqualTo("0");
    choose("status", "");
    browser.evaluate("byId('text').focus()");
    browser.send("Input.insertText", Map.of("text", "DIR-998"));
    assertThat(browser.evaluate(VISIBLE)).isEqualTo("1");
    assertThat(browser.evaluate("byId('shown').textContent")).isEqualTo("1 of 1000 shown");
    assertThat(browser.evaluate("document.querySelector('#grid a').click();" + VISIBLE))
        .isEqualTo("1000");
  }

  @Test
  void theCodeOfAFixKeepsItsLines(@TempDir Path stored) throws IOException {
    String json = ReportJson.write(Samples.report(Samples.scenario("s", Samples.error("a"))));
    Path file = stored.resolve("report.json");
    Files.writeString(file, json.replace("open it once", "do this\\nif (a < b) {\\n  c();\\n}"));
    open(ReportJson.read(file));
    assertThat(browser.evaluate("document.querySelector('dd pre').innerText").lines())
        .containsExactly("if (a < b) {", "  c();", "}");
  }

  @Test
  void hostileNamesRunNothingAndFitAPhoneInDarkAndInPrint() throws IOException {
    open(Samples.hostile());
    assertThat(browser.evaluate("document.querySelector('#grid tbody th').textContent"))
        .isEqualTo(Text.printable(Samples.HOSTILE));
    assertThat(
            browser.evaluate(
                "dispatchEvent(new Event('beforeprint'));"
                    + " document.querySelectorAll('details:not([open])').length"))
        .isEqualTo("0");
    browser.send(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 375, "height", 700, "deviceScaleFactor", 1, "mobile", false));
    assertThat(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
        .isEqualTo("true");
    browser.send(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
    assertThat(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
        .isEqualTo("rgb(18, 22, 28)");
  }
}
