package dev.swaprace.internal.catalogue;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.swaprace.Scenario;
import dev.swaprace.safedir.SafeDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * List one unscripted job for each operation on {@link SafeDir#asPath}. The benchmarks use them
 * too.
 */
public final class ViewJobs {
  /** Work on a fixture of tree/a, tree/sub/b and the directory tree/empty. */
  public interface Job {
    void in(Path root) throws IOException;
  }

  private static final FileTime TIME = FileTime.fromMillis(0);
  private static final byte[] BYTES = {1};

  /** These use a file that exists, so a hard link in its place is used too. */
  public static final Map<String, Job> IN_PLACE =
      Map.of(
          "read", root -> Files.readAllBytes(root.resolve("tree/a")),
          "write", root -> Files.write(root.resolve("tree/a"), BYTES),
          "append", root -> Files.write(root.resolve("tree/a"), BYTES, APPEND),
          "copy",
              root ->
                  Files.copy(
                      root.resolve("tree/a"),
                      root.resolve("tree/sub/b"),
                      REPLACE_EXISTING,
                      COPY_ATTRIBUTES),
          "set mode", root -> Files.setAttribute(root.resolve("tree/a"), "unix:mode", 0640),
          "set owner", root -> Files.setOwner(root.resolve("tree/a"), Files.getOwner(root)),
          "set time", root -> Files.setLastModifiedTime(root.resolve("tree/a"), TIME));

  public static final Map<String, Job> BY_NAME =
      Map.ofEntries(
          job("create", root -> Files.write(root.resolve("tree/sub/new"), BYTES, CREATE_NEW)),
          job("temp file", root -> Files.createTempFile(root.resolve("tree"), "a", null)),
          job("make directories", root -> Files.createDirectories(root.resolve("tree/new/er"))),
          job(
              "copy a directory",
              root ->
                  Files.copy(
                      root.resolve("tree/empty"), root.resolve("tree/new"), COPY_ATTRIBUTES)),
          job("attributes", root -> Files.readAttributes(root.resolve("tree/sub/../a"), "posix:*")),
          job("real path", root -> Files.isReadable(root.resolve("tree/a").toRealPath())),
          job("move", root -> Files.move(root.resolve("tree/a"), root.resolve("tree/sub/new"))),
          job(
              "move over",
              root ->
                  Files.move(
                      root.resolve("tree/sub"), root.resolve("tree/empty"), REPLACE_EXISTING)),
          job(
              "hard link",
              root -> Files.createLink(root.resolve("tree/sub/new"), root.resolve("tree/a"))),
          job(
              "symbolic link",
              root ->
                  Files.readSymbolicLink(
                      Files.createSymbolicLink(root.resolve("tree/new"), Path.of("a")))),
          job("walk and delete", root -> walkAndDelete(root.resolve("tree"))),
          job("secure stream", ViewJobs::deleteSecurely),
          job(
              "replace",
              root -> {
                try (SafeDir tree = SafeDir.open(root.resolve("tree"))) {
                  tree.replace(Path.of("sub/b"), out -> out.write(BYTES));
                }
              }));

  private ViewJobs() {}

  private static Map.Entry<String, Job> job(String name, Job job) {
    return Map.entry(name, job);
  }

  public static void walkAndDelete(Path tree) throws IOException {
    try (Stream<Path> all = Files.walk(tree)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private static void deleteSecurely(Path root) throws IOException {
    try (var stream = Files.newDirectoryStream(root.resolve("tree"))) {
      var tree = (SecureDirectoryStream<Path>) stream;
      tree.deleteFile(Path.of("sub/b"));
      tree.deleteDirectory(Path.of("sub"));
    }
  }

  public static Scenario.Body plain(Job job) {
    return box -> {
      box.file("tree/a", "old");
      box.file("tree/sub/b", "old");
      box.directory("tree/empty");
      box.race(() -> job.in(box.root()));
    };
  }

  public static Scenario.Body inView(Job job, SafeDir.Option... options) {
    return plain(
        root -> {
          try (SafeDir safe = SafeDir.open(root, options)) {
            job.in(safe.asPath());
          }
        });
  }

  public static Map<String, Scenario.Body> all() {
    Map<String, Scenario.Body> bodies = new TreeMap<>();
    for (Map<String, Job> jobs : List.of(IN_PLACE, BY_NAME)) {
      jobs.forEach((name, job) -> bodies.put("view: " + name, inView(job)));
    }
    return bodies;
  }
}
