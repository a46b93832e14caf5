package example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public final class Log {
  private Log() {}

  public static Path reserve(Path root) throws IOException {
    return Files.createDirectory(root.resolve("logs"));
  }

  public static void write(Path root) throws IOException {
    Path log = root.resolve("tree/a");
    if (!Files.isSymbolicLink(log)) {
      Files.writeString(log, "new");
    }
  }
}
