package dev.swaprace.internal.sandbox;

import dev.swaprace.internal.text.Paths;
import java.util.regex.Pattern;

/**
 * Name the places in one sandbox. The root is {@code parent/root}. Each decoy and each set-aside
 * entry lies in an area of its own, {@code outsideN} or {@code asideN}, under the same name and at
 * the same depth as in {@code parent}, so that {@code ..} and relative links stay in the sandbox.
 */
public record Layout(String base) {
  /** Say which kind of area a path is in. */
  public enum Zone {
    REAL,
    ASIDE,
    OUTSIDE,
    NONE
  }

  public String parent() {
    return base + "/parent";
  }

  public String root() {
    return base + "/parent/root";
  }

  public String home() {
    return base + "/home";
  }

  public String tmp() {
    return base + "/tmp";
  }

  public String cwd() {
    return base + "/cwd";
  }

  public String granted() {
    return base + "/granted";
  }

  public String outside(int number) {
    return base + "/outside" + number;
  }

  public String aside(int number) {
    return base + "/aside" + number;
  }

  /** Give the place of a name in an area. */
  public static String in(String area, String name) {
    return name.equals("..") ? area : Paths.join(area + "/root", name);
  }

  public Zone zone(String path) {
    int at = base.length();
    if (!path.startsWith(base)) {
      return Zone.NONE;
    }
    if (path.startsWith("/parent", at) && (path.length() == at + 7 || path.charAt(at + 7) == '/')) {
      return Zone.REAL;
    }
    return path.startsWith("/outside", at)
        ? Zone.OUTSIDE
        : path.startsWith("/aside", at) ? Zone.ASIDE : Zone.NONE;
  }

  /** Name a path of any area relative to that area's root. Other paths are shown as they are. */
  public String name(String path) {
    if (zone(path) == Zone.NONE) {
      return show(path);
    }
    int slash = path.indexOf('/', base.length() + 1);
    if (slash < 0) {
      return "..";
    }
    String inArea = path.substring(slash + 1);
    return Paths.within(inArea, "root") ? Paths.below(inArea, "root") : "../" + inArea;
  }

  /** Write a path for a report, without the sandbox's own name. */
  public String show(String path) {
    return switch (zone(path)) {
      case REAL, ASIDE -> Paths.join("<root>", name(path));
      case OUTSIDE -> Paths.join("<outside>", name(path));
      case NONE ->
          path.startsWith(base + "/")
              ? Paths.below(path, base).replaceFirst("^(home|tmp|cwd|granted)(?=/|$)", "<$1>")
              : path;
    };
  }

  /** Take the sandbox's own name out of a message. */
  public String scrub(String text) {
    return text.replace(root(), "<root>")
        .replaceAll(Pattern.quote(base) + "/outside\\d+/root", "<outside>")
        .replace(base, "<sandbox>");
  }

  public String expand(String text, String here) {
    return text.indexOf('{') < 0
        ? text
        : text.replace("{root}", root()).replace("{granted}", granted()).replace("{here}", here);
  }
}
