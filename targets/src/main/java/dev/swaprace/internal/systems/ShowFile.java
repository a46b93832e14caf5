package dev.swaprace.internal.systems;

import dev.swaprace.targets.FileApi;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Print one file of a workspace through a file API, as a program, so that a shell that it starts is
 * intercepted too.
 */
public final class ShowFile {
  private ShowFile() {}

  /** Take the implementation's class, the workspace and the file. */
  @SuppressWarnings("SystemOut")
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    FileApi api =
        Class.forName(arguments[0]).asSubclass(FileApi.class).getConstructor().newInstance();
    System.out.print(api.show(new FileApi.Scope(Path.of(arguments[1]), List.of()), arguments[2]));
  }
}
