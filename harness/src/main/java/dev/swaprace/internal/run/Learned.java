package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.run.sandbox.Tree;
import java.util.Map;

/**
 * Hold what a clean run showed that an attack must allow for.
 *
 * @param leftovers the files that it made in shared directories, which a squat can pass for
 */
public record Learned(Map<EntryName, Tree.Item> leftovers) {
  public static final Learned NOTHING = new Learned(Map.of());

  public static Learned from(RunResult clean) {
    return new Learned(clean.seen().leftovers());
  }
}
