package dev.swaprace.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Read the steps that a page of the manual shows. A block of the language {@code console} holds
 * commands, each after a dollar sign and above some lines of its output. A {@code diff} is applied,
 * and a block that starts with a comment which names a file is that file.
 */
final class Page {
  record Step(String command, List<String> shows) {}

  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");
  private static final Pattern FILE = Pattern.compile("(?:#|//) ([\\w/-]+\\.\\w+)\n");

  private Page() {}

  static List<Step> steps(Path page) throws IOException {
    return BLOCK
        .matcher(Files.readString(page))
        .results()
        .flatMap(block -> steps(block.group(1), block.group(2)))
        .toList();
  }

  private static Stream<Step> steps(String language, String text) {
    Matcher file = FILE.matcher(text);
    if (file.lookingAt()) {
      return Stream.of(feeding("install -D -m 644 /dev/stdin " + file.group(1), text));
    }
    return switch (language) {
      case "diff" -> Stream.of(feeding("git apply --recount --unidiff-zero", text));
      case "console" -> Stream.of(text.split("(?m)^\\$ ")).skip(1).map(Page::command);
      default -> Stream.empty();
    };
  }

  private static Step feeding(String command, String text) {
    return new Step(command + " <<'END'\n" + text + "END", List.of());
  }

  private static Step command(String text) {
    String[] parts = text.split("(?<!\\\\)\n", 2);
    return new Step(
        parts[0], parts[1].lines().filter(line -> !line.isBlank() && !line.equals("...")).toList());
  }
}
