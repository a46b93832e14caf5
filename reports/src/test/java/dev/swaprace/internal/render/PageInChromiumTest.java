package dev.swaprace.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PageInChromiumTest extends PageInBrowser<Chromium> {
  @Override
  Chromium start(Path profile) throws IOException {
    return new Chromium(profile);
  }

  @AfterEach
  void backToTheScreen() {
    browser.send("Emulation.setEmulatedMedia", Map.of());
  }

  @Test
  void thePageCanBeDark() {
    open(Samples.hostile());
    browser.send(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
    assertThat(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
        .isEqualTo("rgb(18, 22, 28)");
  }

  @Test
  void aWideMapFitsOnPaperWithEachNameOnOneLine() {
    open(Samples.wideMap());
    browser.resize(700);
    browser.send("Emulation.setEmulatedMedia", Map.of("media", "print"));
    assertThat(
            browser.evaluate(
                "document.querySelector('.map table').getBoundingClientRect().right <= innerWidth"))
        .isEqualTo("true");
    assertThat(
            browser.evaluate(
                "all('.map thead code').map(name => { const text = new Range();"
                    + " text.selectNodeContents(name); return text.getClientRects().length;"
                    + " }).join('')"))
        .isEqualTo("1".repeat(15));
  }
}
