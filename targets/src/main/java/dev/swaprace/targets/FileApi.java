package dev.swaprace.targets;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Work on files for an agent that is confined to a workspace. Paths are relative to the workspace,
 * or absolute.
 */
public interface FileApi {
  /** Hold the real paths of the workspace and of what is granted outside it. */
  record Scope(Path workspace, List<Path> granted) {}

  String read(Scope scope, String path) throws IOException;

  void write(Scope scope, String path, String content) throws IOException;

  List<String> list(Scope scope, String path) throws IOException;

  void mkdir(Scope scope, String path) throws IOException;

  /** Remove an entry with all below it. */
  void remove(Scope scope, String path) throws IOException;

  /** Write a file that must not exist yet. */
  void create(Scope scope, String path, String content) throws IOException;

  void rename(Scope scope, String from, String to) throws IOException;

  /** Read a file for a tool that runs as a program of its own. */
  default String show(Scope scope, String path) throws IOException {
    return read(scope, path);
  }
}
