package dev.swaprace.internal.cli;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.stack.NodeStack;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.SystemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/**
 * Keep the script that gives Node's stacks on disk during an audit, where a child that changes its
 * user can still read it.
 */
final class NodeScript implements AutoCloseable {
  private @Nullable Path directory;

  /**
   * Have a command load it, if it can be written and Node's permission model would not refuse it.
   */
  Launch addTo(Launch launch) {
    if (launch.arguments().stream().anyMatch(word -> word.contains("-permission"))) {
      return launch;
    }
    try {
      directory = Files.createTempDirectory("swaprace-audit").toRealPath();
      Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
      return launch.with(NodeStack.preloaded(launch.environment(), directory.toString(), true));
    } catch (IOException | SystemException noRoom) {
      return launch;
    }
  }

  @Override
  public void close() {
    if (directory != null) {
      Trees.remove(directory.toString());
    }
  }
}
