package dev.swaprace.internal.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Excerpt;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.system.text.Paths;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Find the file in the repository that a finding belongs to. */
public final class SourceTree {
  /** Point at a line of a file, whose path is relative to the repository. */
  public record Place(String path, int line) {}

  private static final int MODULE_DEPTH = 3;
  private static final int BUILD_DEPTH = 6;
  private static final List<String> BUILD_FILES =
      List.of("pom.xml", "settings.gradle", "settings.gradle.kts");
  private static final int FILE_DEPTH = 4;
  private static final Set<String> NOT_MODULES = Set.of("src", "target", "build", "node_modules");
  private static final List<String> SOURCE_ROOTS =
      List.of(
          "src/main/java",
          "src/test/java",
          "src/main/kotlin",
          "src/test/kotlin",
          "src/main/scala",
          "src/main/groovy",
          "src",
          ".");
  private static final List<String> PROJECT_FILES =
      List.of(
          "pom.xml",
          "build.gradle",
          "build.gradle.kts",
          "package.json",
          "pyproject.toml",
          "go.mod",
          "Makefile",
          "README.md");

  private final File here;
  private final File repository;
  private final boolean original;
  private final Map<String, Optional<String>> sources = new HashMap<>();
  private final Set<File> modules = new LinkedHashSet<>();

  /** Take the directory of the run. Where a merge runs on another machine, use its own. */
  public SourceTree(String directory) {
    original = new File(directory).isDirectory();
    here = real(new File(original ? directory : "."));
    repository = Git.top(here).orElse(here);
  }

  /**
   * Find the innermost frame whose source is in the repository. An installed library is not, though
   * it may lie there.
   */
  public Optional<Place> of(@Nullable Site site) {
    for (Frame frame : site == null ? List.<Frame>of() : site.own()) {
      Optional<String> path = inRepository(frame);
      if (path.isPresent()) {
        return Optional.of(new Place(path.get(), frame.line()));
      }
    }
    return Optional.empty();
  }

  /**
   * Find a frame's source: where the target had it, even outside the repository, or else in there.
   */
  Optional<File> file(Frame frame) {
    String path = frame.path();
    return path != null && path.startsWith("/") && new File(path).isFile()
        ? Optional.of(real(new File(path)))
        : inRepository(frame).map(found -> new File(repository, found));
  }

  /** Say whether the function that a finding of another commit lies in has been deleted since. */
  public boolean hasLostFunctionOf(Finding finding) {
    return finding
        .site()
        .users()
        .filter(frame -> frame.function().matches("[\\w$.:]+"))
        .filter(
            frame ->
                shownIn(finding, frame)
                    .map(name -> SourceFile.text(new File(repository, name)))
                    .filter(text -> !text.contains(frame.function().replaceFirst(".*[.:]", "")))
                    .isPresent())
        .isPresent();
  }

  /** Give the path in its repository that a finding shows for a frame's source. */
  private static Optional<String> shownIn(Finding finding, Frame frame) {
    return Stream.ofNullable(finding.example().source())
        .flatMap(List::stream)
        .map(Excerpt::file)
        .filter(name -> !name.startsWith("/") && Paths.leaf(name).equals(frame.file()))
        .findFirst();
  }

  /** Name a file from the repository, if it lies there. */
  String name(File file) {
    return inRepository(file).orElse(file.getPath());
  }

  private Optional<String> inRepository(Frame frame) {
    String file = frame.path();
    if (frame.line() == 0) {
      return Optional.empty();
    }
    if (frame.language() == null) {
      return source(frame.className(), frame.file());
    }
    return file == null
            || frame.isStandard()
            || (frame.owner() == Frame.Owner.LIBRARY && !file.contains("/vendor/"))
        ? Optional.empty()
        : sources.computeIfAbsent(file, this::byPath);
  }

  /**
   * A file that is not where it was, as in another checkout or after a build that trims paths, is
   * looked for by ever shorter ends of its path.
   */
  private Optional<String> byPath(String file) {
    if (file.startsWith("/") && new File(file).exists() && original) {
      return inRepository(new File(file));
    }
    List<String> parts = Paths.split(file);
    return IntStream.range(0, parts.size())
        .mapToObj(from -> String.join("/", parts.subList(from, parts.size())))
        .flatMap(
            end ->
                Stream.of(here, repository)
                    .flatMap(top -> inRepository(new File(top, end)).stream()))
        .findFirst()
        .or(() -> onlyFileNamed(Paths.leaf(file)));
  }

  private Optional<String> onlyFileNamed(String name) {
    if (!new File(repository, ".git").exists()) {
      return Optional.empty();
    }
    List<File> found = new ArrayList<>();
    find(repository, name, FILE_DEPTH, found);
    return found.size() == 1 ? inRepository(found.get(0)) : Optional.empty();
  }

  private static void find(File directory, String name, int depth, List<File> found) {
    for (File child : Objects.requireNonNullElse(directory.listFiles(), new File[0])) {
      if (child.getName().equals(name)) {
        found.add(child);
      } else if (depth > 0 && !child.getName().matches("\\..*|target|build|node_modules")) {
        find(child, name, depth - 1, found);
      }
    }
  }

  /** Stand in for a source line: the scenario file, the test, the script or else the build file. */
  public Place of(Origin origin) {
    if (origin.from() == Origin.From.JUNIT) {
      String type = origin.source().replaceFirst("[#$].*", "");
      Optional<String> test = source(type, type.substring(type.lastIndexOf('.') + 1) + ".java");
      if (test.isPresent()) {
        return new Place(test.get(), origin.line());
      }
    }
    List<String> names = new ArrayList<>(List.of(origin.source()));
    names.addAll(origin.arguments());
    names.addAll(PROJECT_FILES);
    for (String name : names) {
      File file = new File(name.replace("{here}", here.getPath()));
      Optional<String> path =
          inRepository(file.isAbsolute() ? file : new File(here, file.getPath()));
      if (path.isPresent() && isText(new File(repository, path.get()))) {
        return new Place(path.get(), name.equals(origin.source()) ? origin.line() : 0);
      }
    }
    return new Place(
        origin.from() == Origin.From.FILE ? Paths.leaf(origin.source()) : "README.md",
        origin.line());
  }

  private static boolean isText(File file) {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readNBytes(512), ISO_8859_1).indexOf(0) < 0;
    } catch (IOException unreadable) {
      return false;
    }
  }

  private Optional<String> source(String className, String file) {
    String name = className.substring(0, className.lastIndexOf('.') + 1).replace('.', '/') + file;
    // Kotlin's directories need not follow its packages.
    return sources
        .computeIfAbsent(name, this::search)
        .or(
            () ->
                file.endsWith(".java") && className.contains(".")
                    ? Optional.empty()
                    : sources.computeIfAbsent(file, this::search));
  }

  private Optional<String> search(String name) {
    if (modules.isEmpty()) {
      modules.add(here);
      // The build that ran comes first. Outside a build or a repository the directory could be
      // anything, such as a home directory.
      collect(
          here,
          BUILD_FILES.stream().anyMatch(file -> new File(here, file).isFile()) ? BUILD_DEPTH : 0);
      collect(repository, new File(repository, ".git").exists() ? MODULE_DEPTH : 0);
    }
    for (File module : modules) {
      for (String root : SOURCE_ROOTS) {
        Optional<String> path = inRepository(new File(module, root + "/" + name));
        if (path.isPresent()) {
          return path;
        }
      }
    }
    return Optional.empty();
  }

  private void collect(File directory, int depth) {
    if (directory.equals(repository) || new File(directory, "src").isDirectory()) {
      modules.add(directory);
    }
    String[] names = depth > 0 ? directory.list() : null;
    for (String name : new TreeSet<>(names == null ? List.<String>of() : List.of(names))) {
      File child = new File(directory, name);
      if (!name.startsWith(".") && !NOT_MODULES.contains(name) && child.isDirectory()) {
        collect(child, depth - 1);
      }
    }
  }

  private Optional<String> inRepository(File file) {
    if (!file.isFile()) {
      return Optional.empty();
    }
    String path = real(file).getPath();
    return Paths.within(path, repository.getPath())
        ? Optional.of(Paths.below(path, repository.getPath()))
        : Optional.empty();
  }

  private static File real(File file) {
    try {
      return file.getCanonicalFile();
    } catch (IOException unresolvable) {
      return file.getAbsoluteFile();
    }
  }
}
