package dev.swaprace.internal.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Invocation;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitTest {
  @TempDir Path directory;

  private String git(String line) throws Exception {
    Process git =
        new ProcessBuilder("sh", "-c", line)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(git.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  void itsFilesGiveTheCommitThatGitGives() throws Exception {
    File main = directory.resolve("main").toFile();
    git("git init -q main");
    assertThat(List.of(Git.read(main), Git.asked(main)))
        .allMatch(checkout -> checkout.commit().isEmpty());
    String commit =
        git(
            "cd main && touch a && git add a && git -c user.name=t -c user.email=t@example.invalid"
                + " commit -qm a && git rev-parse HEAD");
    assertThat(Git.read(main).commit()).isEqualTo(commit);
    git(
        "cd main && git worktree add -q ../beside && git worktree add -q --detach ../detached &&"
            + " git pack-refs --all");
    for (String name : List.of("main", "beside", "detached")) {
      assertThat(Git.read(directory.resolve(name).toFile()).commit()).as(name).isEqualTo(commit);
    }
    assertThat(Git.asked(main).state()).isEqualTo(Invocation.State.CLEAN);
    git("echo b > main/a");
    assertThat(Git.asked(main).state()).isEqualTo(Invocation.State.MODIFIED);
  }
}
