package dev.swaprace.internal.system.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Match names relative to the root. {@code dir/**} takes in {@code dir} itself. */
public final class Glob {
  private final Pattern pattern;

  public Glob(String glob) {
    String text = glob.replaceFirst("^(\\{root}|<root>|\\.)/", "").replaceFirst("/$", "/**");
    if (text.isEmpty() || text.startsWith("/")) {
      throw new UsageException(
          "The glob \""
              + glob
              + "\" matches nothing. Write it relative to the root, as in .git/**.");
    }
    StringBuilder regex = new StringBuilder();
    Matcher token = Pattern.compile("/\\*\\*$|\\*\\*/|\\*\\*|.", Pattern.DOTALL).matcher(text);
    while (token.find()) {
      regex.append(
          switch (token.group()) {
            case "/**" -> "(/.*)?";
            case "**/" -> "(.*/)?";
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            default -> Pattern.quote(token.group());
          });
    }
    // The root and its ancestor are "." and "..", and only those very words name them.
    pattern =
        Pattern.compile((text.matches("\\.\\.?") ? "" : "(?!\\.\\.?$)") + regex, Pattern.DOTALL);
  }

  /** Say whether it names a file by its bare name or its path, or a directory above it. */
  public boolean matchesFileOrAbove(String path) {
    return matches(Paths.leaf(path))
        || Stream.iterate(path, at -> !at.equals(".") && !at.equals("/"), Paths::parent)
            .anyMatch(this::matches);
  }

  public boolean matches(String name) {
    return pattern.matcher(name).matches();
  }
}
