package dev.swaprace.internal.model.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Record the versions that a report was made with. */
public record Machine(String swaprace, String java, String kernel, String processor) {
  public static Machine current() {
    return new Machine(
        version(),
        System.getProperty("java.version", ""),
        System.getProperty("os.name") + " " + System.getProperty("os.version"),
        System.getProperty("os.arch", ""));
  }

  private static String version() {
    try (InputStream in = Machine.class.getResourceAsStream("version.txt")) {
      return new String(requireNonNull(in).readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
