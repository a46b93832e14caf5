package dev.swaprace.safedir;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Look at this process's descriptors. */
final class OpenFiles {
  private OpenFiles() {}

  static List<String> below(Path directory) throws IOException {
    List<String> found = new ArrayList<>();
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      try {
        found.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException closedSince) {
        // Such as the one that read the list.
      }
    }
    return found.stream().filter(path -> path.startsWith(directory + "/")).toList();
  }
}
