package dev.swaprace.internal.systems;

import static java.util.Objects.requireNonNull;

import dev.swaprace.targets.FileApi;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Authorise a path, then walk it from {@code /} without following a link, and act on a bare name.
 */
public record WalkingFileApi(Set<Defence> defences) implements FileApi {
  public WalkingFileApi() {
    this(Defence.all());
  }

  private Folder walk(@Nullable Path real) throws IOException {
    Path top = Path.of("/");
    return Folder.pin(top, Folder.Naming.AT, defences)
        .walk(top.relativize(requireNonNull(real)), Folder.SEARCH_ONLY, false);
  }

  private static String name(Path path) {
    return path.getFileName().toString();
  }

  @Override
  public String read(Scope scope, String path) throws IOException {
    Path file = Authoriser.followed(scope, path);
    try (Folder parent = walk(file.getParent())) {
      return parent.read(name(file));
    }
  }

  @Override
  public void write(Scope scope, String path, String content) throws IOException {
    Path file = Authoriser.followed(scope, path);
    try (Folder parent = walk(file.getParent())) {
      parent.replace(name(file), () -> content, null);
    }
  }

  @Override
  public List<String> list(Scope scope, String path) throws IOException {
    try (Folder directory = walk(Authoriser.followed(scope, path))) {
      return directory.list();
    }
  }

  @Override
  public void mkdir(Scope scope, String path) throws IOException {
    Path directory = Authoriser.followed(scope, path);
    Path top =
        scope.granted().stream()
            .filter(directory::startsWith)
            .findFirst()
            .orElse(scope.workspace());
    walk(top).walk(top.relativize(directory), Folder.SEARCH_ONLY, true).close();
  }

  @Override
  public void remove(Scope scope, String path) throws IOException {
    Path entry = Authoriser.itself(scope, path);
    try (Folder parent = walk(entry.getParent())) {
      remove(parent, name(entry));
    }
  }

  private static void remove(Folder parent, String name) throws IOException {
    if (!parent.holdsDirectory(name)) {
      parent.unlink(name);
      return;
    }
    try (Folder directory = parent.child(name)) {
      for (String child : directory.list()) {
        remove(directory, child);
      }
    }
    parent.rmdir(name);
  }

  @Override
  public void create(Scope scope, String path, String content) throws IOException {
    Path file = Authoriser.itself(scope, path);
    try (Folder parent = walk(file.getParent())) {
      parent.create(name(file), () -> content, null);
    }
  }

  @Override
  public void rename(Scope scope, String from, String to) throws IOException {
    Path source = Authoriser.itself(scope, from);
    Path destination = Authoriser.itself(scope, to);
    try (Folder here = walk(source.getParent());
        Folder there = walk(destination.getParent())) {
      here.rename(name(source), there, name(destination));
    }
  }
}
