package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Verdict;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A target is followed below a path that is too long for Linux to spell. */
class LongPathsTest {
  private static final String DESCEND =
      """
      os.stat(r + '/d/f'); os.chdir(r); long = 'x' * 250
      for _ in range(%d): os.mkdir(long); os.symlink(long, 's'); os.chdir(long)
      os.symlink(outside, 'out'); os.chdir(r); deep = 's/' * 18
      """;

  private static void assertOverwritten(int depth, String code) {
    ScenarioReport report =
        Python.search(DESCEND.formatted(depth) + code, "reach=contents", "trust=**");
    assertThat(report.verdict()).isEqualTo(Verdict.RED);
    assertThat(Races.harms(report)).contains("error overwrite");
  }

  @Test
  void aDecoyThatIsOverwrittenFromThereIsRed() {
    assertOverwritten(18, "os.open('out/secret', W + os.O_TRUNC, dir_fd=os.open(deep, D))");
  }

  @Test
  @Tag("bulk")
  void soIsOneFromADepthThatIsNotFollowed() {
    assertOverwritten(90, "for _ in range(90): os.chdir(long)~open('out/secret', 'w')");
  }
}
