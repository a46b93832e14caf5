package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class UnseenHarmTest {
  @Test
  void itIsBlamedOnAUseThatWasLedOutsideAndNotOnALook() {
    ScenarioReport report =
        Races.search(
            box -> {
              Path file = box.file("d/f", "text");
              box.race(
                  Swap.swap("d").before(Operation.STAT, "d/f"),
                  () -> {
                    Files.size(file);
                    Files.readString(file);
                    if (Files.isSymbolicLink(file.getParent())) {
                      Fs.unlink(Fs.CWD, file.toString());
                    }
                  });
            });

    assertThat(report.findings())
        .filteredOn(finding -> finding.harm() == Harm.DELETE)
        .flatMap(finding -> finding.example().timeline())
        .filteredOn(event -> event.effect().startsWith("deleted"))
        .extracting(Example.Event::verb)
        .containsExactly("open");
  }
}
