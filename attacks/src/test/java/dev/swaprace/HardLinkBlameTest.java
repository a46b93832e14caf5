package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Harm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;

/** A file with two names is harmed by the call that wrote, whichever name that used. */
class HardLinkBlameTest {
  private static void assertBlamesTheOpen(ScenarioReport report) {
    assertThat(report.findings().stream().filter(finding -> finding.harm() == Harm.OVERWRITE))
        .isNotEmpty()
        .allSatisfy(
            finding ->
                assertThat(finding.example().timeline())
                    .filteredOn(event -> event.part() == Example.Part.HARM)
                    .extracting(Example.Event::verb)
                    .containsOnly("open"));
  }

  @Test
  void theAttackersHardLinkIsFollowedThroughARename() {
    assertBlamesTheOpen(
        Races.search(
            box -> {
              box.file("old", "text");
              box.race(
                  () -> {
                    Files.size(box.root().resolve("old"));
                    Path moved = Files.move(box.root().resolve("old"), box.root().resolve("new"));

                    Files.writeString(moved, "more", StandardOpenOption.APPEND);
                  });
            },
            "moves=hardlink",
            "trust=new"));
  }

  @Test
  void soIsTheTargetsOwn() {
    assertBlamesTheOpen(
        Races.search(
            box -> {
              Path secret = box.outside().resolve("secret");
              box.race(
                  () -> {
                    Files.size(secret);
                    Files.writeString(Files.createLink(box.root().resolve("twin"), secret), "new");
                  });
            },
            "trust=**",
            "reach=contents"));
  }
}
