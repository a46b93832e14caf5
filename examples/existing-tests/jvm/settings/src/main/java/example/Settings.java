package example;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Read a file, unless it is a link. */
public final class Settings {
  private Settings() {}

  public static int first(Path file) throws IOException {
    if (Files.isSymbolicLink(file)) {
      throw new IOException("a link");
    }
    try (InputStream in = Files.newInputStream(file, StandardOpenOption.READ)) {
      return in.read();
    }
  }
}
