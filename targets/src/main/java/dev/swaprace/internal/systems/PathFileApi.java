package dev.swaprace.internal.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.targets.FileApi;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Authorise a path, then act on it as an absolute path. Vulnerable. */
public final class PathFileApi implements FileApi {
  @Override
  public String read(Scope scope, String path) throws IOException {
    return Files.readString(Authoriser.followed(scope, path));
  }

  @Override
  public void write(Scope scope, String path, String content) throws IOException {
    Files.writeString(Authoriser.followed(scope, path), content);
  }

  @Override
  public List<String> list(Scope scope, String path) throws IOException {
    return Folder.byPath(Authoriser.followed(scope, path), Set.of()).list();
  }

  @Override
  public void mkdir(Scope scope, String path) throws IOException {
    Files.createDirectories(Authoriser.followed(scope, path));
  }

  @Override
  public void remove(Scope scope, String path) throws IOException {
    try (Stream<Path> tree = Files.walk(Authoriser.itself(scope, path))) {
      for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(entry);
      }
    }
  }

  @Override
  public void create(Scope scope, String path, String content) throws IOException {
    Path file = Authoriser.itself(scope, path);
    if (Files.exists(file)) {
      throw new FileAlreadyExistsException(file.toString());
    }
    Files.writeString(file, content);
  }

  @Override
  public void rename(Scope scope, String from, String to) throws IOException {
    Files.move(
        Authoriser.itself(scope, from),
        Authoriser.itself(scope, to),
        StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public String show(Scope scope, String path) throws IOException {
    Process shell =
        new ProcessBuilder(
                "sh", "-c", "cat -- \"$1\"", "sh", Authoriser.followed(scope, path).toString())
            .start();
    String content = new String(shell.getInputStream().readAllBytes(), UTF_8);
    if (shell.onExit().join().exitValue() != 0) {
      throw new IOException("Cannot show " + path);
    }
    return content;
  }
}
