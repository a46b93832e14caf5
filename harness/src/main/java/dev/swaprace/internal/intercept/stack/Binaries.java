package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.system.elf.Elf;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.ProcessMemory;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.model.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keep what has been read from programs and their files from run to run. It is for one thread at a
 * time.
 */
public final class Binaries implements AutoCloseable {
  private static final int MAX_KEPT = 200;

  final ProcessMemory memory = new ProcessMemory();
  final Map<String, SourceMap> sourceMaps = new HashMap<>();
  private final Map<List<Object>, Optional<Binary>> known = new HashMap<>();

  /**
   * Read the file at a path. Each run has its own copy of a fixture's program, so a file is known
   * by its name, size and age.
   */
  @Nullable Binary at(String path, String name) {
    Stat stat = Fs.stat(path);
    return stat.kind() != Kind.FILE
        ? null
        : known
            .computeIfAbsent(
                List.of(name, stat.size(), stat.modified()),
                unused -> {
                  int descriptor = Fs.open(Fs.CWD, path, Fs.NONBLOCK, 0);
                  Elf elf = descriptor < 0 ? null : Elf.of(descriptor);
                  try {
                    if (elf != null) {
                      return Optional.of(new Binary(descriptor, elf));
                    }
                  } catch (RuntimeException damaged) {
                    // It gives no frames.
                  }
                  Fs.close(descriptor);
                  return Optional.empty();
                })
            .orElse(null);
  }

  /**
   * Let go of them all if there are too many, as when each run builds a program, and say whether
   * that was so.
   */
  boolean trim() {
    boolean full = known.size() > MAX_KEPT;
    if (full) {
      close();
    }
    return full;
  }

  @Override
  public void close() {
    known.values().forEach(binary -> binary.ifPresent(Binary::close));
    known.clear();
  }
}
