package dev.swaprace.internal.intercept.jvm;

import dev.swaprace.internal.model.call.Request;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.util.ArrayList;
import java.util.List;

/** Make one call of each family, on a path that cannot exist, and see that it is intercepted. */
final class SelfTest implements JvmListener {
  private static final String NOWHERE = "/proc/self/swaprace-self-test";

  private final Thread thread = Thread.currentThread();
  private final List<String> missed = new ArrayList<>();
  private int seen;

  @Override
  public int before(Request request) {
    if (Thread.currentThread().equals(thread) && NOWHERE.endsWith(request.paths().get(0).path())) {
      seen++;
    }
    return 0;
  }

  /** Return the names of the calls that went unseen. */
  List<String> run() {
    for (String name :
        List.of(
            "File.exists",
            "File.delete",
            "FileInputStream",
            "FileOutputStream",
            "RandomAccessFile",
            "Files.createDirectory",
            "Files.delete",
            "Files.newByteChannel",
            "SecureDirectoryStream")) {
      seen = 0;
      try {
        call(name);
      } catch (IOException expected) {
        // Every call fails: only its interception matters.
      }
      if (seen == 0) {
        missed.add(name + " is not intercepted");
      }
    }
    return missed;
  }

  private static void call(String name) throws IOException {
    Path path = Path.of(NOWHERE);
    switch (name) {
      case "File.exists" -> {
        boolean unused = path.toFile().exists();
      }
      case "File.delete" -> {
        boolean unused = path.toFile().delete();
      }
      case "FileInputStream" -> new FileInputStream(NOWHERE).close();
      case "FileOutputStream" -> new FileOutputStream(NOWHERE).close();
      case "RandomAccessFile" -> new RandomAccessFile(NOWHERE, "r").close();
      case "Files.createDirectory" -> Files.createDirectory(path);
      case "Files.delete" -> Files.delete(path);
      case "Files.newByteChannel" -> Files.newByteChannel(path).close();
      default -> {
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(path.getParent())) {
          if (stream instanceof SecureDirectoryStream<Path> secure) {
            secure.deleteFile(path.getFileName());
          }
        }
      }
    }
  }
}
