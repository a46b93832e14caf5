package dev.swaprace.safedir;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Do the same to a plain directory and to a view, and compare. It is Java 8. */
final class Twins {
  private static final int STEPS = 150;

  /** The outcomes that were seen: "done", or the class of an exception. */
  final Set<String> outcomes = new TreeSet<>();

  /** Take a directory to work in, and how many seeds to try in each way. */
  public static void main(String[] arguments) throws IOException {
    Twins twins = new Twins();
    for (int seed = 0; seed < Integer.parseInt(arguments[1]); seed++) {
      twins.compare(Paths.get(arguments[0]), seed, seed % 2 == 0);
    }
    System.out.println(twins.outcomes);
  }

  void compare(Path temp, long seed, boolean links) throws IOException {
    Path plain = Files.createDirectory(temp.toRealPath().resolve("plain" + seed));
    Path real = Files.createDirectory(temp.toRealPath().resolve("safer" + seed));
    RandomSteps steps = new RandomSteps(seed, links);
    try (SafeDir safe =
        links ? SafeDir.open(real, SafeDir.Option.FOLLOW_LINKS_BENEATH) : SafeDir.open(real)) {
      for (int i = 0; i < STEPS; i++) {
        RandomSteps.Step step = steps.next();
        String expected = outcome(step, plain) + "\n" + tree(plain);
        String actual = outcome(step, safe.asPath()) + "\n" + tree(real);
        if (!expected.equals(actual)) {
          throw new AssertionError(
              "Seed "
                  + seed
                  + ", step "
                  + i
                  + ":"
                  + steps
                  + "\nPlain: "
                  + expected
                  + "\nView: "
                  + actual);
        }
      }
    }
  }

  private String outcome(RandomSteps.Step step, Path root) {
    try {
      String result = step.in(root).toString().replace(root.toString(), "ROOT");
      outcomes.add("done");
      return result;
    } catch (Exception e) {
      outcomes.add(e.getClass().getSimpleName());
      return e.getClass().getName();
    }
  }

  private static String tree(Path root) throws IOException {
    StringBuilder out = new StringBuilder();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path file : all.sorted().collect(toList())) {
        PosixFileAttributes found =
            Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS);
        out.append(root.relativize(file))
            .append(' ')
            .append(PosixFilePermissions.toString(found.permissions()))
            .append(' ')
            .append(
                found.isSymbolicLink()
                    ? Files.readSymbolicLink(file)
                    : found.isDirectory() ? "/" : Arrays.toString(Files.readAllBytes(file)))
            // Only the times that a step has set are the same in both.
            .append(
                !found.isSymbolicLink() && found.lastModifiedTime().toMillis() < 1.1e12
                    ? found.lastModifiedTime()
                    : "")
            .append('\n');
      }
    }
    return out.toString().replace(root.toString(), "ROOT");
  }
}
