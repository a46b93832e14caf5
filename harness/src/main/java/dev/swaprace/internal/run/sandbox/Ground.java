package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Reach;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Name a directory in which an existing test is attacked.
 *
 * @param directory its real path in the sandbox, which may lie in the private copy
 * @param holds which of the names in it belong to it, where "." is the directory itself; null for
 *     all
 */
public record Ground(String directory, Reach reach, @Nullable Predicate<String> holds) {
  public boolean contains(String path) {
    return Paths.within(path, directory)
        && (holds == null || holds.test(Paths.below(path, directory).split("/", 2)[0]));
  }
}
