package example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class ReadTest extends Contract {
  @Override
  void use(Path file) throws IOException {
    Files.readString(file);
  }
}
