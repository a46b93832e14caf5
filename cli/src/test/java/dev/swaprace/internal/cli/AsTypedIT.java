package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A command works as someone would type it in the directory of their project. */
class AsTypedIT {
  private static final String RACY = "[ -L \"$1/log\" ] ||\n  echo x >\"$1/log\"\n";

  private User user;

  @BeforeEach
  void layOut(@TempDir Path home) throws IOException {
    user = new User(home);
  }

  private User.Result check(String... command) throws Exception {
    return user.swaprace(
        Stream.concat(Stream.of("check", "--moves", "symlink", "--"), Stream.of(command))
            .toArray(String[]::new));
  }

  @Test
  void aScriptIsFoundByItsRelativePathAndChangesNothingBesideIt() throws Exception {
    user.file("notes", "mine").file("old", "mine");
    user.file("app/log.sh", "set -e; echo x >notes; rm old; mkdir made\n" + RACY);
    User.run(user.home, Map.of(), "chmod", "666", "notes");

    User.Result result = check("bash", "app/log.sh", "{root}").expect(1);

    assertThat(result.errors()).allMatch(finding -> finding.site().label().equals("log.sh:3"));
    user.swaprace("replay", "swaprace-report/report.json", result.errors().get(0).id()).expect(1);
    assertThat(user.home.resolve("notes")).hasContent("mine");
    assertThat(user.home.resolve("old")).hasContent("mine");
    assertThat(user.home.resolve("made")).doesNotExist();
  }

  @Test
  void aPathInsideAnArgumentIsFoundToo() throws Exception {
    user.file("app/log.sh", RACY);
    check("sh", "-c", ". app/log.sh", "sh", "{root}").expect(1);
  }

  @Test
  void aCommandThatWorksInAnEmptyDirectoryStaysThere() throws Exception {
    user.file("made/mine", "");
    assertThat(check("sh", "-c", "mkdir made && mkdir \"$0/a\"", "{root}").out())
        .contains("GREEN")
        .doesNotContain("started in yours");
  }

  @Test
  void bashCompletesCommandsAndOptions() throws Exception {
    user.file("completion", user.swaprace("completion").expect(0).out());
    User.run(
        user.home,
        Map.of(),
        "bash",
        "-c",
        """
        source ./completion
        offers() {
          COMP_WORDS=("$@") COMP_LINE=$* COMP_CWORD=$(($# - 1))
          _complete_swaprace 2>/dev/null
          echo "${COMPREPLY[*]}"
        }
        [ "$(offers swaprace acc)" = accept ] && [ "$(offers swaprace test --ag)" = --against ]
        """);
  }
}
