package dev.swaprace.internal.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.system.linux.Daemons;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.UsageException;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Ask git about the checkout that a directory lies in, and about one of its commits. */
public final class Repository {
  /** Under a hook these name the user's repository, whichever directory git is run in. */
  public static final List<String> HOOK_VARIABLES =
      List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE");

  private final String ref;
  private final String top;
  private final String commit;

  /** Take the commit as the user named it. */
  public Repository(String ref, String here) {
    this.ref = ref;
    top = git(here, "rev-parse", "--show-toplevel").stripTrailing();
    commit = git(here, "rev-parse", "--verify", "--end-of-options", ref + "^{commit}").strip();
  }

  public String top() {
    return top;
  }

  public String commit() {
    return commit;
  }

  /** List the files that differ from the commit's, with those that git does not track yet. */
  public List<String> changed() {
    return Stream.concat(
            differences().map(row -> row[2]),
            names("ls-files", "-z", "--others", "--exclude-standard").stream())
        .toList();
  }

  /**
   * List those that have lost or changed a line since the commit, and have not only gained some.
   */
  public List<String> shortened() {
    return differences().filter(row -> !row[1].equals("0")).map(row -> row[2]).toList();
  }

  /** Give the lines added, the lines removed and the name of each file that differs. */
  private Stream<String[]> differences() {
    // To list only names, git would rewrite the index, or take a file that was touched for changed.
    return names(
            "-c",
            "diff.autoRefreshIndex=false",
            "diff",
            "--numstat",
            "--no-renames",
            "-z",
            commit,
            "--")
        .stream()
        .map(line -> line.split("\t", 3));
  }

  /** Run a command that lists paths from the top, with a zero byte after each. */
  public List<String> names(String... arguments) {
    return Stream.of(git(top, arguments).split("\0")).filter(name -> !name.isEmpty()).toList();
  }

  /** Run git somewhere, and give its output. It writes nothing that was not asked for. */
  public String git(String directory, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of("git", "--no-optional-locks", "-c", "core.hooksPath=/dev/null"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(new File(directory));
    builder.environment().keySet().removeAll(HOOK_VARIABLES);
    try {
      Process git = builder.start();
      CompletableFuture<String> complaint =
          CompletableFuture.supplyAsync(
              () -> git.errorReader(UTF_8).lines().collect(joining("\n")),
              task -> Daemons.start("swaprace-git", task));
      String out = Bytes.decode(git.getInputStream().readAllBytes());
      if (git.onExit().join().exitValue() != 0) {
        throw new UsageException(
            "git cannot say what has changed since "
                + ref
                + " ("
                + complaint.join().lines().findFirst().orElse("")
                + "). Run in a checkout that has this commit; a shallow clone must fetch it"
                + " first.");
      }
      return out;
    } catch (IOException e) {
      throw new UsageException(
          "The options since and against need git, which cannot be run. Install it.", e);
    }
  }
}
