package dev.swaprace.internal.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.suite.Repository;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.runner.TestSources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Lay out a commit of the project in a directory of its own, with what its tests need beyond that.
 * The checkout is only read.
 */
final class OlderCopy {
  private static final Pattern TEST_DATA =
      Pattern.compile("(^|/)(testdata|__fixtures__|__snapshots__)/");
  private static final Set<String> DEPENDENCIES = Set.of("node_modules", "vendor");

  private final Repository repository;
  private final String top;
  private final List<String> changed;
  private final TestSources tests;

  /** Take a directory that does not exist yet. */
  OlderCopy(Repository repository, String top, List<String> changed) {
    this.repository = repository;
    this.top = top;
    this.changed = changed;
    tests = new TestSources(repository.top());
    String checkout = repository.top();
    String objects =
        repository.git(checkout, "rev-parse", "--path-format=absolute", "--git-path", "objects");
    try {
      // A clone has the tags that a build may take its version from. That of a shallow checkout
      // may lack the commit.
      repository.git(checkout, "clone", "-q", "--shared", "--no-checkout", "--", checkout, top);
      Files.writeString(Path.of(top, ".git/objects/info/alternates"), objects);
      repository.git(top, "checkout", "-q", "--detach", repository.commit());
      for (String name : untracked()) {
        copy(name);
      }
    } catch (IOException e) {
      throw uncopied(e);
    }
  }

  /**
   * List what no commit holds: installed packages, submodules, and single files such as a generated
   * version. What may have been built from today's code must not stand in for the commit's.
   */
  private List<String> untracked() {
    Set<String> stems = changed.stream().map(OlderCopy::stem).collect(toSet());
    return Stream.concat(
            repository
                .names(
                    "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
                .stream()
                .filter(
                    name ->
                        name.endsWith("/")
                            ? DEPENDENCIES.contains(
                                Paths.leaf(name.substring(0, name.length() - 1)))
                            : !stems.contains(stem(name))),
            repository.names("ls-files", "-z", "--stage").stream()
                .filter(line -> line.startsWith("160000 "))
                .map(line -> line.substring(line.indexOf('\t') + 1)))
        .toList();
  }

  private static String stem(String name) {
    return Paths.leaf(name).replaceFirst("(?<=.)\\..*", "");
  }

  private boolean isOfTests(String name) {
    return tests.isTestFile(Paths.join(repository.top(), name)) || TEST_DATA.matcher(name).find();
  }

  boolean hasOtherTests() {
    return changed.stream().anyMatch(this::isOfTests);
  }

  /** Say whether today's tests may reach less than the commit's. */
  boolean hasLostTests() {
    return repository.shortened().stream().anyMatch(this::isOfTests);
  }

  /** Put today's tests in the place of the commit's. */
  void takeTodaysTests() {
    take(this::isOfTests);
  }

  /** Put all of today's files in the place of the commit's, but for the tests. */
  void takeTodaysCode() {
    take(name -> !isOfTests(name));
  }

  private void take(Predicate<String> wanted) {
    try {
      for (String name : changed.stream().filter(wanted).toList()) {
        if (liesInside(name)) {
          Trees.remove(Paths.join(top, name));
          Files.deleteIfExists(Path.of(top, name));
          copy(name);
        }
      }
    } catch (IOException e) {
      throw uncopied(e);
    }
  }

  /** The commit may have a link where today's tree has a directory. */
  private boolean liesInside(String name) {
    return Paths.within(Resolver.realPath(Paths.parent(Paths.join(top, name))), top);
  }

  private void copy(String name) throws IOException {
    Path from = Path.of(repository.top(), name);
    if (!Files.exists(from, NOFOLLOW_LINKS) || !liesInside(name.replaceFirst("/$", ""))) {
      return;
    }
    Files.createDirectories(requireNonNull(Path.of(top, name).getParent()));
    try (Stream<Path> tree = Files.walk(from)) {
      for (Path each : (Iterable<Path>) tree::iterator) {
        Path to = Path.of(place(each.toString()));
        // A submodule's .git would lead back into the user's repository.
        if (Files.exists(to, NOFOLLOW_LINKS)
            || !Files.isDirectory(requireNonNull(to.getParent()), NOFOLLOW_LINKS)
            || each.endsWith(".git")) {
          continue;
        }
        if (Files.isSymbolicLink(each)) {
          Files.createSymbolicLink(to, Path.of(place(Files.readSymbolicLink(each).toString())));
        } else if (Files.isDirectory(each)) {
          Files.createDirectory(to);
        } else if (Files.isRegularFile(each)) {
          Files.copy(each, to, StandardCopyOption.COPY_ATTRIBUTES);
        }
      }
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private UsageException uncopied(IOException e) {
    return new UsageException(
        "Cannot make a copy of the project for --against ("
            + e.getMessage()
            + ": "
            + FileErrors.describe(e)
            + "). Make that file readable, or give --sandbox-dir a place with more room.",
        e);
  }

  /** Give the path in the copy for one in the checkout. */
  String place(String path) {
    return Paths.within(path, repository.top())
        ? top + path.substring(repository.top().length())
        : path;
  }

  /** Lead each path in a word to the copy, unless only the checkout has it, as a venv's program. */
  private String led(String word) {
    return Pattern.compile(
            "(?<![\\w./-])" + Pattern.quote(repository.top()) + "(?![^/:\\s\"'])[^:\\s\"']*")
        .matcher(word)
        .replaceAll(
            path ->
                Matcher.quoteReplacement(
                    Fs.lstat(path.group()).exists() && isInVenv(path.group())
                        ? path.group()
                        : place(path.group())));
  }

  private boolean isInVenv(String path) {
    return Paths.upFrom(path).anyMatch(above -> Fs.lstat(above + "/pyvenv.cfg").exists());
  }

  List<String> command(List<String> words, String here) {
    return words.stream()
        .map(
            word ->
                word.contains("/")
                        && !word.startsWith("/")
                        && isInVenv(Paths.join(here, word))
                        && !isInVenv(here)
                    ? Paths.join(here, word)
                    : led(word))
        .toList();
  }

  /** A package that was installed as editable would otherwise come from the checkout. */
  Map<String, String> environment(Map<String, String> inherited, String here) {
    Map<String, String> environment = new LinkedHashMap<>(inherited);
    environment.keySet().removeAll(Repository.HOOK_VARIABLES);
    environment.replaceAll((name, value) -> led(value));
    environment.put("PWD", place(here));
    List<String> roots =
        repository.names("ls-files", "-z", "--", "*pyproject.toml", "*setup.py").stream()
            .filter(name -> !isOfTests(name))
            .map(name -> Paths.parent(Paths.join(top, name)))
            .filter(
                project ->
                    project.equals(place(here))
                        || changed.stream()
                            .anyMatch(name -> Paths.within(Paths.join(top, name), project)))
            .distinct()
            .map(project -> Fs.stat(project + "/src").isDirectory() ? project + "/src" : project)
            .toList();
    if (!roots.isEmpty()) {
      environment.merge(
          "PYTHONPATH", String.join(":", roots), (theirs, ours) -> theirs + ":" + ours);
    }
    return environment;
  }

  /** Say whether a file that the commit's tests ran is today's, and not the commit's. */
  boolean isTodays(String path) {
    String real = Resolver.realPath(path);
    if (Paths.within(real, repository.top()) && !isInVenv(real)) {
      return true;
    }
    byte[] content = Fs.content(real);
    return content != null
        && changed.stream()
            .filter(name -> Paths.leaf(name).equals(Paths.leaf(real)) && !isOfTests(name))
            .filter(
                name ->
                    !Paths.within(real, top)
                        || !Arrays.equals(content, Fs.content(Paths.join(top, name))))
            .anyMatch(
                name -> Arrays.equals(content, Fs.content(Paths.join(repository.top(), name))));
  }
}
