package dev.swaprace.internal.systems;

import dev.swaprace.targets.WorkspaceTools;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Do everything through a handle on the workspace, with one no-follow step for each component. */
public record RootedTools(Set<Defence> defences) implements WorkspaceTools {
  /** Refuse an empty workspace, and a path that leaves it. */
  static Path local(String workspace, String path) throws IOException {
    if (workspace.isEmpty()) {
      throw new IOException("The workspace setting is empty");
    }
    Path clean = Path.of(path).normalize();
    if (clean.isAbsolute() || clean.startsWith("..")) {
      throw new AccessDeniedException(path, null, "Outside the workspace");
    }
    return clean;
  }

  private Folder walk(String workspace, @Nullable Path directory, boolean create)
      throws IOException {
    return Folder.pin(Path.of(workspace), Folder.Naming.AT, defences).walk(directory, 0, create);
  }

  @Override
  public String read(String workspace, String path) throws IOException {
    Path file = local(workspace, path);
    try (Folder parent = walk(workspace, file.getParent(), false)) {
      return parent.read(file.getFileName().toString());
    }
  }

  @Override
  public void write(String workspace, String path, String content) throws IOException {
    Path file = local(workspace, path);
    try (Folder parent = walk(workspace, file.getParent(), false)) {
      parent.replace(file.getFileName().toString(), () -> content, null);
    }
  }

  @Override
  public List<String> list(String workspace, String path) throws IOException {
    try (Folder directory = walk(workspace, local(workspace, path), false)) {
      return directory.list();
    }
  }

  @Override
  public void makeDirectories(String workspace, String path) throws IOException {
    walk(workspace, local(workspace, path), true).close();
  }
}
