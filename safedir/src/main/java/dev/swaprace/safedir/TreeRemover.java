package dev.swaprace.safedir;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.FileSystemException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remove a tree of any depth. It keeps open the nearest levels and ever fewer of those above, about
 * twice the logarithm of the depth in all. It comes back to a closed level from above, never
 * through "..", which leads elsewhere once a directory has been moved.
 */
final class TreeRemover {
  private static final class Level {
    final String name;
    Deque<String> remaining = new ArrayDeque<>();
    @Nullable Descriptor directory;

    Level(String name) {
      this.name = name;
    }

    void close() {
      if (directory != null) {
        directory.close();
        directory = null;
      }
    }
  }

  private final List<Level> levels = new ArrayList<>();

  private TreeRemover() {}

  /**
   * Remove an entry and all below it.
   *
   * @param label the path of the entry's directory, for messages
   */
  static void remove(Entry top, String label) throws FileSystemException {
    TreeRemover remover = new TreeRemover();
    Level parent = new Level("");
    parent.directory = top.directory.share();
    parent.remaining.add(top.name);
    remover.levels.add(parent);
    try {
      remover.run();
    } catch (Errno e) {
      throw e.inSafeDir(
          label
              + RawNames.text(
                  remover.levels.stream().map(level -> level.name).collect(joining("/"))));
    } finally {
      remover.levels.forEach(Level::close);
    }
  }

  /** The last level is always the entry that is being worked on. */
  private void run() throws Errno {
    while (true) {
      int depth = levels.size() - 1;
      String name = levels.get(depth).remaining.poll();
      if (name != null) {
        levels.add(new Level(name));
        try (Entry entry = entry(depth + 1)) {
          if (entry.unlink()) {
            levels.remove(depth + 1);
          } else {
            levels.get(depth + 1).remaining = Listing.readRest(open(depth + 1));
          }
        }
      } else if (depth > 0) {
        levels.get(depth).close();
        try (Entry entry = entry(depth)) {
          entry.removeDirectory();
        }
        levels.remove(depth);
      } else {
        return;
      }
    }
  }

  private Entry entry(int depth) throws Errno {
    return new Entry(open(depth - 1).share(), levels.get(depth).name);
  }

  private Descriptor open(int depth) throws Errno {
    int at = depth;
    while (levels.get(at).directory == null) {
      at--;
    }
    Descriptor directory = requireNonNull(levels.get(at).directory);
    while (at < depth) {
      Level level = levels.get(++at);
      directory = directory.open(level.name, Kernel.O_DIRECTORY, 0);
      level.directory = directory;
      for (int step = 1; 4 * step < at; step *= 2) {
        if (Integer.lowestOneBit(at - 4 * step) == step) {
          levels.get(at - 4 * step).close();
        }
      }
    }
    return directory;
  }
}
