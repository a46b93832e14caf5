package dev.swaprace.internal.benchmarks;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.process.Spawn;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Hold a directory on the file system that sandboxes use, and run bare programs beside it. */
record Scratch(Path path) implements AutoCloseable {
  static Scratch create() throws IOException {
    return new Scratch(Files.createTempDirectory(Path.of("/dev/shm"), "benchmark"));
  }

  /** Write files with their parents below a directory of this one, and return that directory. */
  Path write(String directory, List<String> files) throws IOException {
    Path top = Files.createDirectories(path.resolve(directory));
    for (String name : files) {
      if (name.contains("/")) {
        Files.createDirectories(top.resolve(Paths.parent(name)));
      }
      Files.writeString(top.resolve(name), "old");
    }
    return top;
  }

  /**
   * Start a program in the way that Swaprace does, but with no filter, and return its exit code.
   */
  int run(String... command) {
    Map<String, String> environment = Launch.inheritedEnvironment();
    int nowhere = Fs.open(Fs.CWD, "/dev/null", Fs.READ_WRITE, 0);
    Launch launch =
        new Launch(
            Launch.find(command[0], environment, "/"),
            List.of(command),
            environment,
            path.toString(),
            false);
    try (Spawn spawn = new Spawn(launch, nowhere, nowhere, nowhere)) {
      return Spawn.reap(spawn.start());
    } finally {
      Fs.close(nowhere);
    }
  }

  /** Run a program that must exit with this code, and return the milliseconds that it took. */
  double time(int exit, String... command) {
    long start = System.nanoTime();
    int code = run(command);
    if (code != exit) {
      throw new IllegalStateException(List.of(command) + " exited with " + code);
    }
    return millisSince(start);
  }

  static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }

  @Override
  public void close() {
    Trees.remove(path.toString());
  }
}
