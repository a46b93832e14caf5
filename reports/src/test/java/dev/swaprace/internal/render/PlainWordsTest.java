package dev.swaprace.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlainWordsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "allow|read:docs/**|is intended",
        "grant|out|which it may use",
        "exclude|venv/**|Entries that match",
        "fixture|files|copied from",
        "no-tmp|true|temp directory"
      })
  void whatAnOptionLeavesOutIsNotCovered(String option, String value, String words) {
    ScenarioReport plain = Samples.scenario("s");
    assertThat(NotCovered.of(plain)).noneMatch(gap -> gap.text().contains(words));
    assertThat(NotCovered.of(Samples.from(plain, plain.origin(), Map.of(option, List.of(value)))))
        .anyMatch(gap -> gap.text().contains(words));
  }

  @Test
  void aTrustedRootNamesTheAttackerWhoIsLeftOut() {
    ScenarioReport trusting =
        Samples.scenario("s")
            .saying(
                List.of(Note.Topic.TRUSTED_ROOT.note("It works through a link at the root.")),
                List.of());
    assertThat(NotCovered.of(trusting).get(0).text())
        .startsWith("Anyone who can replace the root itself");
    assertThat(Phrases.coverage(trusting)).doesNotContain("replace the root");
    assertThat(NotCovered.of(Samples.scenario("s")).get(0).text())
        .isEqualTo("Anyone who can replace a directory above the root.");
  }

  @ParameterizedTest
  @CsvSource({
    "HANG,symlink,a,wait for ever",
    "OVERWRITE,hardlink,a,protected_hardlinks",
    "DELETE,symlink,.,--strict-root",
    "ADOPT,squat,a,--attacker other-user"
  })
  void aWarningSaysWhyItIsOnlyThat(Harm harm, String move, String entry, String words) {
    Finding warning =
        Samples.finding("c", harm, Severity.WARNING, entry)
            .withExample(
                new Example(
                    "",
                    Schedule.of(List.of(new Schedule.Action(move, "", new EntryName(entry), null))),
                    List.of(),
                    List.of(),
                    List.of()));
    assertThat(WarningWords.why(Samples.scenario("s", warning), warning)).contains(words);
  }
}
