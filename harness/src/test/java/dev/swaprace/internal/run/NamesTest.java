package dev.swaprace.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Schedule;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NamesTest {
  private static final int PROCESS = (int) ProcessHandle.current().pid();

  private static List<String> labels(Names.Known known, Schedule schedule, String... names) {
    Names run = new Names(known, schedule);
    return Stream.of(names).map(name -> run.stable(new EntryName(name), PROCESS).text()).toList();
  }

  private static List<String> labels(Set<String> known, String... names) {
    return labels(Names.Known.of(known, List.of()), Schedule.CLEAN, names);
  }

  @Test
  void randomNamesAreCountedInTheirDirectoryAndKeepTheirLabel() {
    assertThat(
            labels(
                Set.of("d", "f"),
                "d/tmpXq",
                "tmpAb/f",
                "d/tmpZz",
                "d/tmpXq",
                "/<tmp>/xyz",
                ".",
                ".."))
        .containsExactly(
            "d/<random1>",
            "<random1>/f",
            "d/<random2>",
            "d/<random1>",
            "/<tmp>/<random1>",
            ".",
            "..");
  }

  @Test
  void aShortNameThatComesUpTwiceShiftsNoLaterLabel() {
    for (String inner : List.of("c3", "a1")) {
      Names run = new Names(Names.Known.of(Set.of(), List.of()), Schedule.CLEAN);
      run.given(List.of("a1", "first-random", "b2", inner, "first-random", "last-random"));
      assertThat(run.stable(new EntryName("a1/last-random"), PROCESS).text())
          .isEqualTo("<name1>/<name5>");
    }
  }

  @Test
  void theProcessIdAndTheClockCanBeGuessed() {
    long now = System.currentTimeMillis();
    assertThat(
            labels(
                Set.of("app.<pid>", "log-<time>", "run-<time>", "fine-<time>"),
                "app." + PROCESS,
                "log-" + now,
                "run-" + now / 1000,
                "fine-" + now + "123456"))
        .containsExactly("app.<pid>", "log-<time>", "run-<time>", "<random1>");
    assertThat(labels(Set.of("app.<pid>"), "app.9999999")).containsExactly("<random1>");
  }

  @Test
  void aCounterThatStoodStillOverTheCleanRunsGoesByItsShape() {
    Names.Known known = Names.Known.of(Set.of("job-41"), List.of("job-41"));
    assertThat(labels(known, Schedule.CLEAN, "job-42", "job-43"))
        .containsExactly("job-41", "<random1>");
  }

  @Test
  void aNameThatTheScheduleSpellsOutIsKnown() {
    Schedule schedule =
        Schedule.of(List.of(new Schedule.Action("symlink", "", new EntryName("fallback"), null)));
    assertThat(labels(Names.Known.of(Set.of(), List.of()), schedule, "fallback", "other"))
        .containsExactly("fallback", "<random1>");
  }
}
