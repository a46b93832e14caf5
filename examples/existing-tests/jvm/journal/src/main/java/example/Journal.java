package example;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Append to a file, unless it is a link. */
public final class Journal {
  private Journal() {}

  public static void append(Path file, int mark) throws IOException {
    if (Files.isSymbolicLink(file)) {
      throw new IOException("a link");
    }
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
      out.write(mark);
    }
  }
}
