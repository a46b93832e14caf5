package example.library;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Stand for a library that a program calls. */
public final class Shredder {
  private Shredder() {}

  public static void shred(Path file) throws IOException {
    Files.delete(file);
  }
}
