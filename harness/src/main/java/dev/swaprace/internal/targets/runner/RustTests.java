package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.system.text.Paths;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Find the lines of a Rust file that are compiled only for its tests. */
final class RustTests {
  /** Comments, raw strings, strings and characters, in which a brace means nothing. */
  private static final Pattern NO_CODE =
      Pattern.compile(
          "(?s)//[^\\n"
              + "]*+|/\\*.*?\\*/|\\bb?r(#*)\".*?\"\\1|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:\\\\.[^']*+|[^'\\\\])'");

  private static final String ONLY_IN_TESTS = "cfg\\((?:all\\((?:[^()]*,)?\\s*)?test\\s*[,)]";
  private static final Pattern MARKED =
      Pattern.compile("#\\[(?:" + ONLY_IN_TESTS + "|(?:\\w+::)*(?:test|rstest|test_case)[\\](])");
  private static final Pattern WHOLE_FILE = Pattern.compile("#!\\[" + ONLY_IN_TESTS);

  private RustTests() {}

  /** Take the file's path, and a way to read it and the files that may declare it. */
  static IntPredicate linesOf(String path, UnaryOperator<String> sources) {
    String code = codeOf(sources.apply(path));
    if (WHOLE_FILE.matcher(code).find() || isDeclaredForTests(path, sources)) {
      return line -> true;
    }
    Lines lines = new Lines(code);
    MARKED
        .matcher(code)
        .results()
        .forEach(mark -> lines.add(mark.start(), endOfItem(code, mark.start())));
    return lines;
  }

  /** Blank out all but the code, and keep each line where it is. */
  private static String codeOf(String source) {
    return NO_CODE.matcher(source).replaceAll(found -> found.group().replaceAll("[^\\n]", " "));
  }

  /** An item ends at a semicolon or with its block. A field or an arm may end at its container. */
  private static int endOfItem(String code, int start) {
    int open = 0;
    for (int at = start; at < code.length(); at++) {
      char letter = code.charAt(at);
      open += "([{".indexOf(letter) >= 0 ? 1 : ")]}".indexOf(letter) >= 0 ? -1 : 0;
      if (open < 0 || (open == 0 && (letter == ';' || letter == '}'))) {
        return at + 1;
      }
    }
    return code.length();
  }

  /**
   * Say whether its module, or one above that, is declared as in {@code #[cfg(test)] mod name;}.
   */
  private static boolean isDeclaredForTests(String path, UnaryOperator<String> sources) {
    return Paths.upFrom(path.replaceFirst("(/mod)?\\.rs$", ""))
        .takeWhile(module -> module.length() > 1 && !module.endsWith("/src"))
        .anyMatch(
            module -> {
              String above = Paths.parent(module);
              Pattern declaration =
                  Pattern.compile(
                      "#\\["
                          + ONLY_IN_TESTS
                          + "[^;{}]*\\bmod\\s+"
                          + Pattern.quote(Paths.leaf(module))
                          + "\\s*;");
              return Stream.of(".rs", "/mod.rs", "/lib.rs", "/main.rs")
                  .anyMatch(
                      file -> declaration.matcher(codeOf(sources.apply(above + file))).find());
            });
  }
}
