package dev.swaprace.safedir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Copy and move in every way between ordinary paths and views. It runs on Java 8 too. */
final class EveryTransfer {
  enum Way {
    IN,
    OUT,
    TWO_VIEWS
  }

  private static final CopyOption[] OPTIONS = {REPLACE_EXISTING, COPY_ATTRIBUTES, NOFOLLOW_LINKS};
  private static final List<String> PAIRS =
      Arrays.asList(
          "key new",
          "key other",
          "key empty",
          "key full",
          "key key",
          "key full/../key",
          "key hard",
          "key link",
          "link key",
          "here/key key",
          "key here/key",
          "missing other",
          "empty new",
          "empty empty",
          "empty full/../empty",
          "here/empty empty",
          "empty other",
          "empty full",
          "full full/inner");

  /** The calls that succeeded, as in "IN copy key other [REPLACE_EXISTING]". */
  final Set<String> done = new TreeSet<>();

  public static void main(String[] arguments) throws IOException {
    new EveryTransfer().tryAll(Paths.get(arguments[0])).done.forEach(System.out::println);
  }

  EveryTransfer tryAll(Path temp) throws IOException {
    for (Way way : Way.values()) {
      for (String pair : PAIRS) {
        for (int bits = 0; bits < 16; bits++) {
          List<CopyOption> options = new ArrayList<>();
          for (int i = 0; i < OPTIONS.length; i++) {
            if ((bits & 1 << i) != 0) {
              options.add(OPTIONS[i]);
            }
          }
          tryOne(Files.createTempDirectory(temp, "case"), way, bits >= 8, pair, options);
        }
      }
    }
    return this;
  }

  private void tryOne(Path top, Way way, boolean moves, String pair, List<CopyOption> options)
      throws IOException {
    String name = way + (moves ? " move " : " copy ") + pair + " " + options;
    String from = pair.substring(0, pair.indexOf(' '));
    String to = pair.substring(from.length() + 1);
    fill(top);
    Map<String, String> before = tree(top);
    try (SafeDir one = SafeDir.open(top, SafeDir.Option.FOLLOW_LINKS_BENEATH);
        SafeDir two = SafeDir.open(top, SafeDir.Option.FOLLOW_LINKS_BENEATH)) {
      Path source = (way == Way.IN ? top : one.asPath()).resolve(from);
      Path target = (way == Way.OUT ? top : two.asPath()).resolve(to);
      if (moves) {
        Files.move(source, target, options.toArray(new CopyOption[0]));
      } else {
        Files.copy(source, target, options.toArray(new CopyOption[0]));
      }
    } catch (IOException | UnsupportedOperationException refusal) {
      require(tree(top).equals(before), name + " threw " + refusal + " and left " + tree(top));
      return;
    }
    done.add(name);
    Map<String, String> after = tree(top);
    String seen = name + " left " + after;
    require(Files.exists(top.resolve(to), NOFOLLOW_LINKS), seen);
    require(moves || Files.exists(top.resolve(from), NOFOLLOW_LINKS), seen);
    require(after.values().stream().anyMatch(entry -> entry.contains("only copy")), seen);
    require(after.values().stream().allMatch(entry -> entry.matches("(link|rw.------ ).*")), seen);
    after.keySet().removeAll(before.keySet());
    require(after.keySet().stream().allMatch(to::equals), seen);
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new AssertionError(message);
    }
  }

  private static void fill(Path top) throws IOException {
    for (String name : Arrays.asList("empty", "full")) {
      Files.setAttribute(Files.createDirectory(top.resolve(name)), "unix:mode", 0700);
    }
    for (String name : Arrays.asList("key", "other", "full/inner")) {
      String text = name.equals("key") ? "only copy" : name;
      Files.setAttribute(Files.write(top.resolve(name), text.getBytes(UTF_8)), "unix:mode", 0600);
    }
    Files.createLink(top.resolve("hard"), top.resolve("key"));
    Files.createSymbolicLink(top.resolve("link"), Paths.get("key"));
    Files.createSymbolicLink(top.resolve("here"), Paths.get("."));
  }

  private static Map<String, String> tree(Path top) throws IOException {
    Map<String, String> tree = new TreeMap<>();
    try (Stream<Path> all = Files.walk(top)) {
      for (Path file : all.collect(toList())) {
        PosixFileAttributes found =
            Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS);
        tree.put(
            top.relativize(file).toString(),
            found.isSymbolicLink()
                ? "link"
                : PosixFilePermissions.toString(found.permissions())
                    + " "
                    + (found.isDirectory()
                        ? "directory"
                        : new String(Files.readAllBytes(file), UTF_8) + found.fileKey()));
      }
    }
    return tree;
  }
}
