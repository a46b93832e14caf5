package dev.swaprace.internal.systems;

import dev.swaprace.targets.Reconciler;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Do the reconciler's job. The versions differ only in how they reach the root and a skill's
 * directory.
 */
public abstract class SkillReconciler implements Reconciler {
  private static final String FILE = "SKILL.md";

  /** Open the root for changes. */
  abstract Folder root(Path root) throws IOException;

  Folder skill(Folder root, String key) throws IOException {
    return root.child(key);
  }

  /** Give the folder that the manifest is read from. By default, by path and with a plain open. */
  Folder forReading(Folder root) {
    return Folder.byPath(root.path, Set.of());
  }

  boolean exists(Folder root, String key) throws IOException {
    return forReading(root).stat(key + "/" + FILE) != null;
  }

  boolean mayPrune(Folder root, String key) throws IOException {
    return true;
  }

  @Override
  public final void reconcile(Path path, Map<String, String> served) throws IOException {
    if (!Folder.byPath(path, Set.of()).holdsDirectory("")) {
      throw new NotDirectoryException(path.toString());
    }
    try (Folder root = root(path)) {
      Set<String> managed = new TreeSet<>();
      try {
        forReading(root)
            .read(MANIFEST)
            .lines()
            .filter(SkillReconciler::isKey)
            .forEach(managed::add);
      } catch (NoSuchFileException firstRun) {
        // Nothing is managed yet.
      }
      for (Map.Entry<String, String> skill : new TreeMap<>(served).entrySet()) {
        if (!isKey(skill.getKey())) {
          throw new IOException("Not a skill's key: " + skill.getKey());
        }
        if (managed.contains(skill.getKey()) || !exists(root, skill.getKey())) {
          write(root, skill.getKey(), skill.getValue());
          managed.add(skill.getKey());
        }
      }
      for (String key : List.copyOf(managed)) {
        if (!served.containsKey(key) && mayPrune(root, key)) {
          prune(root, key);
          managed.remove(key);
        }
      }
      root.sweep();
      root.replace(MANIFEST, () -> String.join("\n", managed), null);
    }
  }

  private static boolean isKey(String key) {
    return key.matches("[a-z0-9][a-z0-9-]*");
  }

  private void write(Folder root, String key, String content) throws IOException {
    root.mkdir(key);
    try (Folder skill = skill(root, key)) {
      skill.sweep();
      skill.replace(FILE, () -> content, null);
    }
  }

  private void prune(Folder root, String key) throws IOException {
    try (Folder skill = skill(root, key)) {
      skill.sweep();
      if (skill.stat(FILE) != null) {
        skill.unlink(FILE);
      }
      if (skill.list().isEmpty()) {
        root.rmdir(key);
      }
    } catch (NoSuchFileException alreadyGone) {
      // Then only the manifest needs changing.
    }
  }

  /**
   * Validate the root once and keep its path. {@code O_NOFOLLOW} guards only the last component of
   * each later open.
   */
  public static final class Vulnerable extends SkillReconciler {
    @Override
    Folder root(Path root) {
      return Folder.byPath(root, Defence.all());
    }

    @Override
    Folder skill(Folder root, String key) throws IOException {
      return root.child(key, Folder.Naming.AT, 0);
    }
  }

  /**
   * Pin the root, but read the manifest and probe by path. The containment check only puts the
   * damage off.
   */
  public static final class HalfFixed extends SkillReconciler {
    @Override
    Folder root(Path root) throws IOException {
      return Folder.pin(root, Folder.Naming.AT, Defence.all());
    }

    @Override
    boolean mayPrune(Folder root, String key) throws IOException {
      return root.path.resolve(key).toFile().getCanonicalFile().toPath().startsWith(root.path);
    }
  }

  /**
   * Check each component with {@code lstat}, then use the path, as where the {@code *at} calls are
   * missing.
   */
  public static final class Fallback extends SkillReconciler {
    @Override
    Folder root(Path root) {
      return Folder.byPath(root, Defence.all());
    }

    @Override
    Folder skill(Folder root, String key) throws IOException {
      if (root.stat(key) == null) {
        throw new NoSuchFileException(root.path.resolve(key).toString());
      }
      if (!root.holdsDirectory("") || !root.holdsDirectory(key)) {
        throw new NotDirectoryException(root.path.resolve(key).toString());
      }
      return Folder.byPath(root.path.resolve(key), Defence.all());
    }
  }

  /**
   * Compare the open directory with its path, then use the path. With the root swapped, both sides
   * see the decoy and agree.
   */
  public static final class Comparing extends SkillReconciler {
    @Override
    Folder root(Path root) {
      return Folder.byPath(root, Defence.all());
    }

    @Override
    Folder skill(Folder root, String key) throws IOException {
      try (Folder held = root.child(key)) {
        if (!held.isAt(held.path.toString(), false)) {
          throw new FileSystemException(held.path.toString(), null, "Changed while it was opened");
        }
        return Folder.byPath(held.path, Defence.all());
      }
    }
  }

  /**
   * Pin the root, and do everything by bare name: with the {@code *at} calls, or through {@code
   * /proc/self/fd}.
   */
  public static final class Fixed extends SkillReconciler {
    private final boolean throughProc;
    private final Set<Defence> defences;

    public Fixed(boolean throughProc, Set<Defence> defences) {
      this.throughProc = throughProc;
      this.defences = defences;
    }

    @Override
    Folder root(Path root) throws IOException {
      Folder pinned =
          Folder.pin(root, throughProc ? Folder.Naming.PROC : Folder.Naming.AT, defences);
      if (!pinned.procWorks()) {
        pinned.close();
        throw new FileSystemException(root.toString(), null, "/proc/self/fd does not work here");
      }
      return pinned;
    }

    @Override
    Folder forReading(Folder root) {
      return root;
    }

    @Override
    boolean exists(Folder root, String key) throws IOException {
      try (Folder skill = root.child(key)) {
        return skill.stat(FILE) != null;
      } catch (NoSuchFileException e) {
        return false;
      }
    }
  }
}
