package dev.swaprace.internal.systems;

import dev.swaprace.targets.FileApi;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;

/**
 * Resolve a path, and refuse it unless it lies in the scope. The answer is true only at that
 * moment.
 */
final class Authoriser {
  private Authoriser() {}

  /** Resolve every link, the last one too. */
  static Path followed(FileApi.Scope scope, String path) throws IOException {
    return within(scope, scope.workspace().resolve(path).toFile().getCanonicalFile().toPath());
  }

  /** Resolve the parent, for an operation on the entry itself. */
  static Path itself(FileApi.Scope scope, String path) throws IOException {
    Path whole = scope.workspace().resolve(path).normalize();
    return within(
        scope, followed(scope, String.valueOf(whole.getParent())).resolve(whole.getFileName()));
  }

  private static Path within(FileApi.Scope scope, Path real) throws IOException {
    if (!real.startsWith(scope.workspace())
        && scope.granted().stream().noneMatch(real::startsWith)) {
      throw new AccessDeniedException(real.toString(), null, "Outside the workspace");
    }
    return real;
  }
}
