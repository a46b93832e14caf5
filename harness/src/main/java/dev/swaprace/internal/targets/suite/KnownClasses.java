package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.intercept.jvm.TestCode;
import dev.swaprace.internal.model.call.Frame;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;

/**
 * Say whose a class is, by the class paths of the tests. The stack of a JVM that a test starts, as
 * Mockito does to attach its agent, does not say where its classes came from.
 */
final class KnownClasses {
  private final Set<String> entries = new LinkedHashSet<>();
  private final Map<String, String> locations = new HashMap<>();

  synchronized void learn(List<String> classPath) {
    if (entries.addAll(classPath)) {
      locations.clear();
    }
  }

  /**
   * Give a frame the owner that it would have in the test's own JVM, if its class is known there.
   */
  synchronized Frame owned(Frame frame) {
    if (frame.owner() != null || frame.className().isEmpty()) {
      return frame;
    }
    String location = locations.computeIfAbsent(frame.className(), this::locate);
    return location.isEmpty()
        ? frame
        : frame.ownedBy(TestCode.ownerOf(frame.className(), location));
  }

  private String locate(String className) {
    String file = className.replace('.', '/') + ".class";
    return entries.stream().filter(entry -> holds(entry, file)).findFirst().orElse("");
  }

  private static boolean holds(String entry, String file) {
    try (JarFile jar = new JarFile(entry)) {
      return jar.getEntry(file) != null;
    } catch (IOException noJar) {
      return new File(entry, file).isFile();
    }
  }
}
