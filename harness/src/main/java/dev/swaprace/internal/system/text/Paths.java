package dev.swaprace.internal.system.text;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Take apart and join paths that are held as strings. */
public final class Paths {
  private static final int NAME_MAX = 255;

  private Paths() {}

  public static String join(String directory, String name) {
    if (name.equals(".")) {
      return directory;
    }
    return directory.equals(".")
        ? name
        : directory.equals("/") ? "/" + name : directory + "/" + name;
  }

  public static String parent(String path) {
    int slash = path.lastIndexOf('/');
    return slash < 0 ? "." : slash == 0 ? "/" : path.substring(0, slash);
  }

  /** List a path and each directory above it, but for "/". */
  public static Stream<String> upFrom(String path) {
    return Stream.iterate(path, at -> at.length() > 1, Paths::parent);
  }

  public static String leaf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Say whether a path is a directory or lies below it. */
  public static boolean within(String path, String directory) {
    if (directory.equals(".")) {
      return !path.startsWith("/") && !within(path, "..");
    }
    return path.startsWith(directory)
        && (path.length() == directory.length()
            || path.charAt(directory.length()) == '/'
            || directory.equals("/"));
  }

  /** Give the part of a path below a directory that it is within. */
  public static String below(String path, String directory) {
    if (directory.equals(".")) {
      return path;
    }
    return path.length() == directory.length()
        ? "."
        : path.substring(directory.equals("/") ? 1 : directory.length() + 1);
  }

  /** Spell an absolute path from a directory. */
  public static String relative(String directory, String path) {
    return within(path, directory)
        ? below(path, directory)
        : "../" + relative(parent(directory), path);
  }

  /** List the components, without empty ones and without {@code .}. */
  public static List<String> split(String path) {
    List<String> parts = new ArrayList<>();
    for (String part : path.split("/")) {
      if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return parts;
  }

  /** Tidy a name that a user gave relative to the root, and refuse one that leaves it. */
  public static String inside(String name) {
    List<String> parts = split(name);
    if (name.startsWith("/") || parts.contains("..") || name.indexOf('\0') >= 0) {
      throw new UsageException(
          "\""
              + name
              + "\" is not a name inside the root. Write it relative to the root, without \"..\".");
    }
    return parts.isEmpty() ? "." : String.join("/", parts);
  }

  /** Tidy a name as {@link #inside} does, and refuse one that no file can have. */
  public static String creatable(String name) {
    for (String part : split(name)) {
      int length = Bytes.encode(part).length;
      if (length > NAME_MAX) {
        throw new UsageException(
            "The name \""
                + part.substring(0, 20)
                + "...\" is too long: it has "
                + length
                + " bytes, and Linux allows "
                + NAME_MAX
                + ". Shorten it.");
      }
    }
    return inside(name);
  }
}
