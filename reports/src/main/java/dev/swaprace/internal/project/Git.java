package dev.swaprace.internal.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.model.report.Invocation.Checkout;
import dev.swaprace.internal.model.report.Invocation.State;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Learn which commit a checkout has. */
public final class Git {
  private static final Pattern COMMIT = Pattern.compile("\\p{XDigit}{40,64}");
  private static final String HEAD = "# branch.oid ";
  private static final int PATIENCE_SECONDS = 5;

  private Git() {}

  /** Find the top of the checkout that a directory lies in. */
  public static Optional<File> top(File directory) {
    File top = directory.getAbsoluteFile();
    while (top != null && !new File(top, ".git").exists()) {
      top = top.getParentFile();
    }
    return Optional.ofNullable(top);
  }

  /**
   * Ask git, which alone knows of uncommitted changes. Where it is missing or refuses, read its
   * files.
   */
  static Checkout asked(File top) {
    List<String> lines =
        run(top, "status", "--porcelain=v2", "--branch", "--untracked-files=no")
            .orElse("")
            .lines()
            .toList();
    if (lines.isEmpty() || !lines.get(0).startsWith(HEAD)) {
      return read(top);
    }
    return new Checkout(
        top.getPath(),
        commit(lines.get(0).substring(HEAD.length())),
        lines.stream().allMatch(line -> line.startsWith("#")) ? State.CLEAN : State.MODIFIED);
  }

  /** Say whether a checkout's history has a commit. */
  public static boolean has(File top, String commit) {
    return COMMIT.matcher(commit).matches()
        && (read(top).commit().equals(commit)
            || run(top, "cat-file", "-t", commit).orElse("").strip().equals("commit"));
  }

  /** Read git's files, and start no process. */
  public static Checkout read(File top) {
    File own = new File(top, ".git");
    if (own.isFile()) {
      own = from(top, text(own).replaceFirst("^gitdir: ", ""));
    }
    File common = from(own, text(new File(own, "commondir")));
    String head = text(new File(own, "HEAD"));
    if (head.startsWith("ref: ")) {
      String branch = head.substring("ref: ".length());
      head = text(new File(common, branch));
      if (head.isEmpty()) {
        head =
            text(new File(common, "packed-refs"))
                .lines()
                .filter(line -> line.endsWith(" " + branch))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .findFirst()
                .orElse("");
      }
    }
    return new Checkout(top.getPath(), commit(head), State.UNKNOWN);
  }

  private static String commit(String text) {
    return COMMIT.matcher(text).matches() ? text : "";
  }

  private static File from(File directory, String path) {
    return path.startsWith("/") ? new File(path) : new File(directory, path);
  }

  private static String text(File file) {
    return SourceFile.text(file).strip();
  }

  /** Give the start of git's output. More than a pipe holds is never needed. */
  private static Optional<String> run(File top, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of("git", "--no-optional-locks", "-c", "core.fsmonitor=false"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(top).redirectError(ProcessBuilder.Redirect.DISCARD);
    // A hook of another repository may have set these.
    builder.environment().keySet().removeAll(List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"));
    try {
      Process git = builder.start();
      try {
        boolean ended = git.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS);
        InputStream out = git.getInputStream();
        return ended && git.exitValue() != 0
            ? Optional.empty()
            : Optional.of(new String(out.readNBytes(out.available()), UTF_8));
      } finally {
        git.destroy();
      }
    } catch (IOException missing) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }
}
