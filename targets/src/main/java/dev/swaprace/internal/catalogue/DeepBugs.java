package dev.swaprace.internal.catalogue;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.swaprace.Scenario;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.model.Severity;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;

/** Targets for the fuzzer, each with a deep bug of its own kind. The benchmarks use them too. */
public enum DeepBugs {
  /** A store that was moved as a whole is followed, so both its files must be links. */
  TWO_ENTRIES(
      2,
      root -> {
        boolean relocated =
            Files.isSymbolicLink(root.resolve("a")) && Files.isSymbolicLink(root.resolve("b"));
        write(root.resolve("a"), relocated);
      }),
  /** The mode is chosen at one look and the refusal at another: swap, restore, swap. */
  THREE_MOVES(
      3,
      root -> {
        boolean follow = look(root.resolve("a")).isSymbolicLink();
        if (!look(root.resolve("a")).isSymbolicLink()) {
          write(root.resolve("a"), follow);
        }
      }),
  /** A rename that fails with EXDEV becomes a copy through a link. */
  EXDEV_FALLBACK(
      2,
      root -> {
        try {
          Files.move(root.resolve("b"), root.resolve("a"), StandardCopyOption.ATOMIC_MOVE);
        } catch (AtomicMoveNotSupportedException e) {
          write(root.resolve("a"), true);
        }
      }),
  /** After ENOSPC it makes room by path. */
  ERROR_CLEAN_UP(
      2,
      root -> {
        try {
          write(root.resolve("a"), false);
        } catch (FileSystemException e) {
          if (String.valueOf(e.getReason()).contains("No space")) {
            Files.delete(root.resolve("tree/old"));
          }
        }
      }),
  /** The last try of a loop gives up being exclusive. */
  RETRY_LOOP(
      3,
      root -> {
        for (int attempt = 0; attempt < 2; attempt++) {
          try {
            Files.createFile(root.resolve("lock"));
            return;
          } catch (FileAlreadyExistsException e) {
            Files.delete(root.resolve("lock"));
          }
        }
        write(root.resolve("lock"), true);
      }),
  /** To spare descriptors, it deletes by path below a certain depth. */
  DEEP_TREE(
      2,
      root -> {
        try (SecureDirectoryStream<Path> top =
            (SecureDirectoryStream<Path>) Files.newDirectoryStream(root)) {
          empty(top, root.resolve("tree"), 1);
        }
      }),
  /** Long names take an older route. */
  LONG_NAME(
      2,
      root -> {
        for (String name : Objects.requireNonNullElse(root.toFile().list(), new String[0])) {
          if (name.length() > 100 && Files.isRegularFile(root.resolve(name), NOFOLLOW_LINKS)) {
            write(root.resolve(name), true);
          }
        }
      }),
  /** Only a tree with a stale file reaches the code that reclaims it. */
  STALE_FILE(
      2,
      root -> {
        if (Files.isRegularFile(root.resolve("pid"), NOFOLLOW_LINKS)) {
          write(root.resolve("pid"), true);
        }
      }),
  /** On EACCES it writes to a name that the clean run never shows. */
  FALLBACK_NAME(
      2,
      root -> {
        try {
          write(root.resolve("a"), false);
        } catch (AccessDeniedException e) {
          write(root.resolve("unsaved"), true);
        }
      }),
  /** A file that vanishes between two calls is made again, carelessly. */
  VANISHING_FILE(
      2,
      root -> {
        look(root.resolve("a"));
        try {
          Files.newInputStream(root.resolve("a"), NOFOLLOW_LINKS).close();
        } catch (NoSuchFileException e) {
          write(root.resolve("a"), true);
        }
      });

  private interface Bug {
    void in(Path root) throws IOException;
  }

  /** The fewest moves and additions to the fixture that show it. */
  public final int minimum;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Bug bug;

  DeepBugs(int minimum, Bug bug) {
    this.minimum = minimum;
    this.bug = bug;
  }

  public Scenario scenario() {
    return Scenario.of(
            name(),
            box -> {
              List.of("a", "b", "tree/old").forEach(name -> box.file(name, "old"));
              box.race(() -> bug.in(box.root()));
            })
        .with("reach", "contents")
        .with("budget", "10m");
  }

  /** Give the size of the smallest example of an error, or 0. */
  public static int smallest(ScenarioReport report) {
    return report.findings().stream()
        .filter(finding -> finding.severity() == Severity.ERROR)
        .map(finding -> finding.example().schedule())
        .mapToInt(Schedule::size)
        .min()
        .orElse(0);
  }

  private static BasicFileAttributes look(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
  }

  private static void write(Path file, boolean follow) throws IOException {
    if (follow) {
      Files.writeString(file, "new");
    } else {
      Files.writeString(file, "new", StandardOpenOption.WRITE, NOFOLLOW_LINKS);
    }
  }

  private static void empty(SecureDirectoryStream<Path> parent, Path path, int depth)
      throws IOException {
    try (SecureDirectoryStream<Path> directory =
        parent.newDirectoryStream(path.getFileName(), NOFOLLOW_LINKS)) {
      for (Path child : directory) {
        if (depth >= 3) {
          Files.delete(child);
        } else if (directory
            .getFileAttributeView(child.getFileName(), BasicFileAttributeView.class, NOFOLLOW_LINKS)
            .readAttributes()
            .isDirectory()) {
          empty(directory, child, depth + 1);
        } else {
          directory.deleteFile(child.getFileName());
        }
      }
    }
  }
}
