package dev.swaprace.internal.systems;

import dev.swaprace.targets.FileApi;
import dev.swaprace.targets.WorkspaceTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Clean the path, resolve its links, check the prefix, then use the absolute path. Vulnerable. */
public final class PrefixTools implements WorkspaceTools {
  private static Path checked(String workspace, String path) throws IOException {
    return Authoriser.followed(
        new FileApi.Scope(Path.of(workspace).toRealPath(), List.of()),
        Path.of(path).normalize().toString());
  }

  @Override
  public String read(String workspace, String path) throws IOException {
    return Files.readString(checked(workspace, path));
  }

  @Override
  public void write(String workspace, String path, String content) throws IOException {
    Files.writeString(checked(workspace, path), content);
  }

  @Override
  public List<String> list(String workspace, String path) throws IOException {
    return Folder.byPath(checked(workspace, path), Set.of()).list();
  }

  @Override
  public void makeDirectories(String workspace, String path) throws IOException {
    Files.createDirectories(checked(workspace, path));
  }
}
