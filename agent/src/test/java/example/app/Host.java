package example.app;

import example.library.Shredder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

/** Stand for someone else's program. The first argument says what it does in the second. */
public final class Host {
  private Host() {}

  public static void main(String[] arguments) throws Exception {
    Path directory = Path.of(arguments[1]);
    switch (arguments[0]) {
      case "evict" -> evict(directory.resolve("old"));
      case "library" -> Shredder.shred(directory.resolve("old"));
      case "outcomes" -> outcomes(directory);
      case "exposed" -> {
        Files.createDirectory(directory.resolve("mine/a"));
        Files.createDirectory(directory.resolve("shared/deep/a"));
      }
      case "flood" -> flood(directory);
      case "hook" ->
          Runtime.getRuntime()
              .addShutdownHook(new Thread(() -> directory.resolve("late").toFile().mkdir()));
      case "hang" -> {
        evict(directory.resolve("old"));
        new CountDownLatch(1).await();
      }
      case "halt" -> {
        evict(directory.resolve("old"));
        Runtime.getRuntime().halt(0);
      }
      case "exit" -> {
        evict(directory.resolve("old"));
        System.exit(7);
      }
      default -> Class.forName("example.library.Shredder");
    }
  }

  private static void evict(Path file) throws IOException {
    if (Files.exists(file)) {
      Files.delete(file);
    }
  }

  private static void outcomes(Path directory) throws IOException {
    Path file = directory.resolve("file");
    Thread.currentThread().interrupt();
    System.out.println(
        file.toFile().createNewFile() + " " + file.toFile().mkdir() + " " + Thread.interrupted());
    try {
      Files.createDirectory(file);
    } catch (IOException e) {
      System.out.println(e + " " + e.getStackTrace()[0]);
    }
    Files.delete(file);
    System.out.println(
        Thread.activeCount() + " " + ClassLoader.getSystemResource("com/google/gson/Gson.class"));
    System.out.println("jffi: " + Files.readString(Path.of("/proc/self/maps")).contains("jffi"));
  }

  private static void flood(Path directory) {
    IntStream.range(0, 150_000)
        .parallel()
        .forEach(
            n -> {
              File file = directory.resolve(n + "x".repeat(200)).toFile();
              if (!file.exists() && n % 3 == 0 && file.delete()) {
                throw new IllegalStateException();
              }
            });
  }
}
