package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.StackBuilder;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.ProcessMemory;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Read bash's line and its callers from the variables that it exports for loadable builtins. A trap
 * would change what scripts do.
 */
final class BashStack implements StackReader {
  private static final int TABLE = 32;
  private static final int MAX_ITEMS = 4000;
  private static final int MAX_SOURCE_BYTES = 1 << 20;
  private static final Pattern END_OF_GROUP = Pattern.compile("(^|;)(done|fi|esac|[})])\\d*[<>]");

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
    boolean inTrap = memory.intAt(bash.exported("running_trap")) > 0;
    long printed =
        memory.word(
            bash.exported(inTrap ? "the_printed_command" : "the_printed_command_except_trap"));
    String command = printed == 0 ? "" : memory.string(printed);
    int line = memory.intAt(bash.exported("line_number"));
    for (int depth = 0; line > 0 && stack.wantsMore(); depth++) {
      // A function that "bash -c" defines has a word in the place of its file.
      String name =
          depth < files.size()
                  && !Set.of("environment", "main", "bash", "").contains(files.get(depth))
              ? files.get(depth)
              : "<string>";
      String path = paths.computeIfAbsent(name, image::absolute);
      String function = depth < functions.size() ? functions.get(depth) : "main";
      // bash calls the top level "main", and so do many scripts a function.
      boolean atTop = depth >= calledAt.size() || calledAt.get(depth).equals("0");
      if (depth == 0 && (inTrap || isRedirectionOfGroup(thread.request(), command))) {
        line = verified(path, line, inTrap ? command : "");
      }
      // There are no columns, but the command's text tells it from others on its line.
      stack.add(
          Frame.in(
              Language.SHELL,
              path,
              function,
              line,
              depth == 0 && line > 0 ? command.hashCode() >>> 1 : 0),
          List.of(name, function, atTop));
      line = depth < calledAt.size() && !inTrap ? Integer.parseInt(calledAt.get(depth)) : 0;
    }
  }

  private static boolean isRedirectionOfGroup(Request request, String command) {
    return request.operation() == Operation.OPEN
        && !request.needsDirectory()
        && !command.matches("(?s).*[<>].*|(source|\\.) .*");
  }

  /**
   * In a trap bash counts from the start of its text, and for a group's redirection it has an
   * earlier line. Find the real one in the source, or give 0.
   *
   * @param command the text that the line must hold; or empty, for a redirection
   */
  private int verified(String path, int line, String command) {
    List<String> source =
        Objects.requireNonNullElse(
                image.mayRead(path) ? Fs.smallFile(path, MAX_SOURCE_BYTES) : null, "")
            .lines()
            .map(text -> text.replaceAll("\\s", ""))
            .toList();
    String bare = command.replaceAll("\\s", "");
    int[] found =
        IntStream.range(0, source.size())
            .filter(
                at ->
                    bare.isEmpty()
                        ? END_OF_GROUP.matcher(source.get(at)).find()
                        : source.get(at).contains(bare))
            .map(at -> at + 1)
            .toArray();
    return found.length == 1
        ? found[0]
        : IntStream.of(found).filter(at -> at == line).findFirst().orElse(0);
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
