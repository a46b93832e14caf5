package dev.swaprace;

import static dev.swaprace.Races.harms;
import static dev.swaprace.Races.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

/** Root and an ordinary user get the same verdict on code that handles a permission error. */
class PermissionErrorTest {
  private interface Work {
    void on(Path file) throws IOException;
  }

  private static ScenarioReport inReadOnlyDirectory(Work work, String reach) {
    return search(
        box -> {
          Path file = box.root().resolve("locked/file");
          box.file("locked/file", "old");
          Files.setPosixFilePermissions(
              file.getParent(), PosixFilePermissions.fromString("r-xr-xr-x"));
          box.race(() -> work.on(file));
        },
        "moves=symlink",
        "depth=1",
        "trust=locked",
        "reach=" + reach);
  }

  private static void open(Path path) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
  }

  private static Work deletingOr(Work whenDenied) {
    return file -> {
      try {
        Files.delete(file);
      } catch (AccessDeniedException denied) {
        open(file.getParent());
        whenDenied.on(file);
        Files.delete(file);
      }
    };
  }

  @Test
  void codeThatRunsOnlyAfterADenialIsAttacked() {
    ScenarioReport report = inReadOnlyDirectory(deletingOr(PermissionErrorTest::open), "contents");
    assertThat(report.reasons()).isEmpty();
    assertThat(harms(report)).containsExactly("error attributes");
  }

  @Test
  void aQuestionAboutRightsIsDeniedToo() {
    Work work =
        file -> {
          if (!file.getParent().toFile().canWrite()) {
            open(file);
          }
        };
    assertThat(harms(inReadOnlyDirectory(work, "contents"))).containsExactly("error attributes");
  }

  @Test
  void aSoundWayPastADenialStillTrustsItsRoot() {
    ScenarioReport report = inReadOnlyDirectory(deletingOr(file -> {}), "root");
    assertThat(report.trustsRootPath()).isTrue();
    assertThat(report.verdict()).isEqualTo(Verdict.GREEN);
  }

  @Test
  void whatOnlyRootCanDoIsStillSearched() {
    ScenarioReport report =
        inReadOnlyDirectory(file -> Files.writeString(file.resolveSibling("new"), ""), "contents");
    assertThat(report.verdict()).isEqualTo(Fs.isPrivileged() ? Verdict.RED : Verdict.INCONCLUSIVE);
  }
}
