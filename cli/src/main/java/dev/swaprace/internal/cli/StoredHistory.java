package dev.swaprace.internal.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.render.AtomicFile;
import dev.swaprace.internal.render.OwnFile;
import dev.swaprace.internal.suite.HistoryFile;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.UsageException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Read and write the file in which {@code swaprace test} keeps what it has proved. */
final class StoredHistory {
  static final String NAME = "history.json";

  private final Path file;
  private final Terminal terminal;

  /**
   * Take its path.
   *
   * @throws UsageException if a file of the user's lies there
   */
  StoredHistory(Path file, Terminal terminal) {
    this.file = file;
    this.terminal = terminal;
    OwnFile.HISTORY.require(file);
  }

  /** A history that cannot be read costs only time. */
  HistoryFile read() {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file, NOFOLLOW_LINKS))) {
      return HistoryFile.read(in);
    } catch (NoSuchFileException none) {
      return HistoryFile.EMPTY;
    } catch (IOException | IllegalArgumentException e) {
      terminal.error(
          "The history "
              + OutputDirectory.shown(file)
              + " cannot be used ("
              + (e instanceof IllegalArgumentException ? e.getMessage() : "it is damaged")
              + "), so every line is raced again.");
      return HistoryFile.EMPTY;
    }
  }

  void write(HistoryFile history) {
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      OwnFile.HISTORY.require(file);
      AtomicFile.write(file, Json.write(history));
    } catch (IOException | UsageException e) {
      terminal.error(
          "The history cannot be kept in "
              + OutputDirectory.shown(file)
              + " ("
              + (e instanceof IOException failure ? FileErrors.describe(failure) : e.getMessage())
              + "). Name another file with --history.");
    }
  }
}
