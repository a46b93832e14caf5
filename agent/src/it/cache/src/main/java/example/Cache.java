package example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public class Cache {
  private final Path root;

  public Cache(Path root) {
    this.root = root;
  }

  public void store(String name) throws IOException {
    Files.writeString(root.resolve(name), "cached");
  }

  public void evict(String name) throws IOException {
    if (Files.exists(root.resolve(name))) {
      Files.delete(root.resolve(name));
    }
  }
}
