package dev.swaprace.internal.render;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.system.text.Paths;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Find the file in the repository that a finding belongs to. */
final class SourceTree {
  /** Point at a line of a file, whose path is relative to the repository. */
  record Place(String path, int line) {}

  private static final int MODULE_DEPTH = 3;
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
  private final Map<String, Optional<String>> sources = new HashMap<>();
  private final Set<File> modules = new LinkedHashSet<>();

  /** Take the directory of the run. Where a merge runs on another machine, use its own. */
  SourceTree(String directory) {
    here = real(new File(new File(directory).isDirectory() ? directory : "."));
    File top = here;
    while (top != null && !new File(top, ".git").exists()) {
      top = top.getParentFile();
    }
    repository = top == null ? here : top;
  }

  /** Find the innermost frame whose source is in the repository. */
  Optional<Place> of(@Nullable Site site) {
    for (Frame frame : site == null ? List.<Frame>of() : site.frames()) {
      Optional<String> path = source(frame.className(), frame.file());
      if (path.isPresent()) {
        return Optional.of(new Place(path.get(), frame.line()));
      }
    }
    return Optional.empty();
  }

  /** Stand in for a source line: the scenario file, the test, the script or else the build file. */
  Place of(Origin origin) {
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
      if (path.isPresent()) {
        return new Place(path.get(), name.equals(origin.source()) ? origin.line() : 0);
      }
    }
    return new Place(
        origin.from() == Origin.From.FILE ? Paths.leaf(origin.source()) : "README.md",
        origin.line());
  }

  private Optional<String> source(String className, String file) {
    String name = className.substring(0, className.lastIndexOf('.') + 1).replace('.', '/') + file;
    return sources.computeIfAbsent(name, this::search);
  }

  private Optional<String> search(String name) {
    if (modules.isEmpty()) {
      modules.add(here);
      collect(repository, MODULE_DEPTH);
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
    // Outside a repository the directory could be anything, such as a home directory.
    String[] names = depth > 0 && new File(repository, ".git").exists() ? directory.list() : null;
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
