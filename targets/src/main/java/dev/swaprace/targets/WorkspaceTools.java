package dev.swaprace.targets;

import java.io.IOException;
import java.util.List;

/** Offer an agent the files of its workspace. */
public interface WorkspaceTools {
  String read(String workspace, String path) throws IOException;

  void write(String workspace, String path, String content) throws IOException;

  List<String> list(String workspace, String path) throws IOException;

  void makeDirectories(String workspace, String path) throws IOException;

  default void edit(String workspace, String path, String old, String replacement)
      throws IOException {
    write(workspace, path, read(workspace, path).replace(old, replacement));
  }

  default void append(String workspace, String path, String more) throws IOException {
    write(workspace, path, read(workspace, path) + more);
  }
}
