package dev.swaprace.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.audit.FlaggedSite;
import dev.swaprace.internal.audit.Observations;
import dev.swaprace.internal.model.secret.Given;
import dev.swaprace.internal.model.secret.Secrets;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.system.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Append what one JVM sees to a file, as a JSON text sequence (RFC 7464). A later entry's totals,
 * and its sites, replace those of an earlier one.
 */
public final class Journal {
  private static final String SEPARATOR = "\u001e";

  /**
   * Hold one entry.
   *
   * @param state {@code ENDED} only in the last entry of a JVM that ended in order
   */
  public record Page(State state, Observations seen) {}

  /** Say whether more may follow. */
  public enum State {
    RUNNING,
    ENDED
  }

  private final Path file;
  private final Secrets secrets = new Secrets(new Given());
  private OutputStream out;

  Journal(Path file) throws IOException {
    this.file = file;
    out = create();
  }

  private OutputStream create() throws IOException {
    // Unlike a channel, this stream is not closed when the host interrupts the writing thread.
    return Files.newOutputStream(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  public synchronized void append(State state, Observations seen) throws IOException {
    out.write(
        (SEPARATOR + Json.write(new Page(state, Withholding.from(seen, secrets)))).getBytes(UTF_8));
  }

  /** Start the file again if the build cleaned it away, and say whether that was so. */
  public synchronized boolean restore() throws IOException {
    if (Files.exists(file)) {
      return false;
    }
    out.close();
    Files.createDirectories(file.getParent());
    out = create();
    return true;
  }

  /** Fold a file into one page. An entry that a kill cut short is skipped. */
  static Page read(Path file) throws IOException {
    Page last = new Page(State.RUNNING, Observations.NONE);
    Map<String, FlaggedSite> sites = new LinkedHashMap<>();
    for (String text : new String(Files.readAllBytes(file), UTF_8).split(SEPARATOR)) {
      if (text.endsWith("\n}\n")) {
        try {
          last = Json.read(Page.class, text);
        } catch (IllegalArgumentException e) {
          throw new IOException(file + " is damaged: " + e.getMessage(), e);
        }
        for (FlaggedSite flag : last.seen().sightings()) {
          sites.put(flag.key(), flag);
        }
      }
    }
    Observations seen = last.seen();
    return new Page(
        last.state(),
        new Observations(
            seen.calls(),
            seen.leftOut(),
            List.copyOf(sites.values()),
            seen.notes(),
            seen.reasons()));
  }
}
