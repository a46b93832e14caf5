package example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A bean that holds its directory. */
public record Store(Path directory, Consumer<String> listener) {
  public void save(String name, OpenOption option) throws IOException {
    Path file = directory.resolve(name);
    if (!Files.isSymbolicLink(file)) {
      Files.writeString(file, "new", option);
      listener.accept(name);
    }
  }
}
