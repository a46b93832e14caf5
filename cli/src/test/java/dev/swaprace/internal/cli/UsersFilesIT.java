package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No command replaces or deletes a file that Swaprace did not write. */
class UsersFilesIT {
  private static final Path WRITTEN = Path.of("../releases/3eff070/written/check-command");

  private User user;
  private String earlier;

  @BeforeEach
  void keepAnEarlierReport(@TempDir Path home) throws IOException {
    user = new User(home);
    user.privileged = true;
    earlier = Files.readString(WRITTEN.resolve("report.json"));
    user.file("docs/report.json", earlier);
  }

  private void assertRefused(User.Result result, String name) {
    assertThat(result.out() + result.err())
        .contains("Will not replace " + user.home + "/docs/" + name, "Move it away");
    assertThat(user.home.resolve("docs/" + name)).hasContent("mine");
    assertThat(user.home.resolve("docs/report.json")).hasContent(earlier);
    assertThat(user.home.resolve("ran")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "report.md, check --out docs -- touch {here}/ran",
    "report.html, fuzz --out docs --runs 1 -- touch {here}/ran",
    "junit.xml, run --out docs s.yaml",
    "report.sarif, test --out docs -- touch ran",
    "report.md, demo --out docs",
    "report.md, audit --out docs -- touch ran",
    "jvms/lock, audit --jvm --out docs -- touch ran",
    "report.md, report --out docs docs/report.json",
    "comparison.md, compare --out docs docs/report.json docs/report.json"
  })
  void aCommandRefusesBeforeItRunsAnything(String name, String line) throws Exception {
    user.file("docs/" + name, "mine").file("s.yaml", "name: s\ncommand: [touch, '{dir}/ran']\n");
    User.Result result = user.swaprace(line.split(" ")).expect(2);
    assertThat(result.err()).doesNotContain("Exception", "\tat ");
    assertRefused(result, name);
  }

  @Test
  void aFileThatAppearsDuringTheRunIsKeptToo() throws Exception {
    user.swaprace("audit", "--out", "docs", "--", "sh", "-c", "echo mine > docs/report.md")
        .expect(2);
    assertThat(user.home.resolve("docs/report.md")).hasContent("mine");
  }

  @ParameterizedTest
  @ValueSource(strings = {"report.md", ".build"})
  void theEngineRefusesBeforeItRunsATest(String name) throws Exception {
    user.file("docs/" + name, "mine")
        .compile(
            "LogTest",
            System.getProperty("java.class.path"),
            """
            class LogTest {
              @dev.swaprace.junit.RaceTest
              void races(dev.swaprace.Sandbox box) throws IOException {
                Files.writeString(Path.of("ran"), "");
                box.race(() -> Files.createDirectory(box.root().resolve("a")));
              }
            }
            """);
    assertRefused(user.junit("-c=LogTest", "-Dswaprace.out=docs").expect(1), name);
  }

  @Test
  void aSavedFindingAndTheCopyOfAnAcceptedFileTakeNoNameThatIsInUse() throws Exception {
    String accepted = Files.readString(WRITTEN.resolve("accepted.txt"));
    user.file("log.sh", Files.readString(WRITTEN.resolve("../../project/log.sh")))
        .file("fixture/tree/a", "old")
        .file("accepted.txt", accepted)
        .file("accepted.txt.old", "mine");
    String[] check =
        "check --saved saved --save --fixture fixture -- sh {here}/log.sh {root}".split(" ");
    Path saved =
        user.home.resolve("saved/" + user.swaprace(check).expect(1).errors().get(0).id() + ".json");
    user.swaprace("migrate", "accepted.txt", "swaprace-report/report.json").expect(0);
    assertThat(user.home.resolve("accepted.txt.old")).hasContent("mine");
    assertThat(user.home.resolve("accepted.txt.old2")).hasContent(accepted);
    Files.writeString(saved, "mine");
    user.swaprace(check);
    assertThat(saved).hasContent("mine");
  }
}
