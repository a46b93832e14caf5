package dev.swaprace.internal.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.safedir.SafeDir;
import dev.swaprace.targets.WorkspaceTools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fix the workspace tools as a Java program would: with {@link SafeDir}. */
public final class SafeDirTools implements WorkspaceTools {
  private static SafeDir walk(String workspace, @Nullable Path directory, boolean create)
      throws IOException {
    SafeDir current = SafeDir.open(Path.of(workspace));
    for (Path name :
        directory == null || directory.toString().isEmpty() ? List.<Path>of() : directory) {
      try (SafeDir parent = current) {
        if (create && !parent.list().contains(name.toString())) {
          parent.mkdir(name.toString());
        }
        current = parent.child(name.toString());
      }
    }
    return current;
  }

  @Override
  public String read(String workspace, String path) throws IOException {
    Path file = RootedTools.local(workspace, path);
    try (SafeDir parent = walk(workspace, file.getParent(), false)) {
      return new String(parent.read(file.getFileName().toString()), UTF_8);
    }
  }

  @Override
  public void write(String workspace, String path, String content) throws IOException {
    Path file = RootedTools.local(workspace, path);
    try (SafeDir parent = walk(workspace, file.getParent(), false)) {
      parent.write(file.getFileName().toString(), content.getBytes(UTF_8));
    }
  }

  @Override
  public List<String> list(String workspace, String path) throws IOException {
    try (SafeDir directory = walk(workspace, RootedTools.local(workspace, path), false)) {
      return directory.list();
    }
  }

  @Override
  public void makeDirectories(String workspace, String path) throws IOException {
    walk(workspace, RootedTools.local(workspace, path), true).close();
  }
}
