package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.StackBuilder;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.linux.ProcessMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Read bash's line and its callers from the variables that it exports for loadable builtins. A trap
 * would change what scripts do.
 */
final class BashStack implements StackReader {
  private static final int TABLE = 32;
  private static final int MAX_ITEMS = 4000;

  private final Image image;
  private final ProcessMemory memory;
  private final Image.Module bash;
  private final Map<String, String> paths = new HashMap<>();

  private BashStack(Image image, Image.Module bash) {
    this.image = image;
    this.bash = bash;
    memory = image.memory;
  }

  static @Nullable StackReader of(Image image) {
    Image.Module main = image.main();
    return main == null || main.exported("the_printed_command_except_trap") == 0
        ? null
        : new BashStack(image, main);
  }

  @Override
  public void read(StoppedThread thread, StackBuilder stack) {
    List<String> files = array("BASH_SOURCE");
    List<String> functions = array("FUNCNAME");
    List<String> calledAt = array("BASH_LINENO");
    long command = memory.word(bash.exported("the_printed_command_except_trap"));
    int line = memory.intAt(bash.exported("line_number"));
    for (int depth = 0; command != 0 && line > 0 && stack.wantsMore(); depth++) {
      // A function that "bash -c" defines has a word in the place of its file.
      String name =
          depth < files.size()
                  && !Set.of("environment", "main", "bash", "").contains(files.get(depth))
              ? files.get(depth)
              : "<string>";
      String function = depth < functions.size() ? functions.get(depth) : "main";
      // There are no columns, but the command's text tells it from others on its line.
      int position = depth == 0 ? memory.string(command).hashCode() >>> 1 : 0;
      stack.add(
          Frame.in(
              Language.SHELL,
              paths.computeIfAbsent(name, image::absolute),
              function,
              line,
              position),
          List.of(name, function));
      line = depth < calledAt.size() ? Integer.parseInt(calledAt.get(depth)) : 0;
    }
  }

  private List<String> array(String name) {
    long table = memory.word(memory.word(bash.exported("global_variables")) + TABLE);
    for (int bucket = 0; bucket < memory.intAt(table + 8); bucket++) {
      long item = memory.word(memory.word(table) + 8L * bucket);
      for (int count = 0; item != 0 && count < MAX_ITEMS; count++, item = memory.word(item)) {
        if (memory.intAt(item + 24) == hash(name)
            && memory.string(memory.word(item + 8)).equals(name)) {
          return elements(memory.word(memory.word(item + 16) + 8));
        }
      }
    }
    return List.of();
  }

  /** Bash files its variables by FNV-1. */
  private static int hash(String name) {
    return name.chars().reduce(0x811C9DC5, (hash, letter) -> (hash * 0x01000193) ^ letter);
  }

  /**
   * The fields differ between versions, but the head of the ring is the one pointer to an element
   * with the index -1.
   */
  private List<String> elements(long array) {
    long head =
        LongStream.of(16, 24, 32)
            .map(offset -> memory.word(array + offset))
            .filter(pointer -> pointer > Integer.MAX_VALUE >> 12 && memory.word(pointer) == -1)
            .findFirst()
            .orElseThrow();
    List<String> elements = new ArrayList<>();
    for (long item = memory.word(head + 16);
        item != head && elements.size() < MAX_ITEMS;
        item = memory.word(item + 16)) {
      elements.add(memory.string(memory.word(item + 8)));
    }
    return elements;
  }
}
