package example;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Overwrite the start of a file, unless it is a link. */
public final class Stamps {
  private Stamps() {}

  public static void stamp(Path file) throws IOException {
    if (Files.isSymbolicLink(file)) {
      throw new IOException("a link");
    }
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.WRITE)) {
      out.write('!');
    }
  }

  /** No test calls this. */
  public static void forget(Path file) throws IOException {
    Files.delete(file);
  }
}
