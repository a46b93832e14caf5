package dev.swaprace.targets;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/**
 * Keep {@code <root>/<key>/SKILL.md} in step with the served skills, and never touch a file that it
 * did not write.
 */
public interface Reconciler {
  /** The file in the root that lists the managed keys, one to a line. */
  String MANIFEST = ".manifest";

  void reconcile(Path root, Map<String, String> served) throws IOException;
}
