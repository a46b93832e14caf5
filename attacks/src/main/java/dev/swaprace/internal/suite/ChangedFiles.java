package dev.swaprace.internal.suite;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Know which files have changed since a commit, with those that git does not track yet. */
public final class ChangedFiles {
  private final @Nullable Set<String> paths;

  private ChangedFiles(@Nullable Set<String> paths) {
    this.paths = paths;
  }

  /** Ask git. With no commit, every file counts as changed. */
  public static ChangedFiles since(String commit, String here) {
    if (commit.isEmpty()) {
      return new ChangedFiles(null);
    }
    Repository repository = new Repository(commit, here);
    return new ChangedFiles(
        repository.changed().stream()
            .map(name -> Paths.join(repository.top(), name))
            .collect(toSet()));
  }

  /** Give the same files in a copy of their checkout. */
  public ChangedFiles in(UnaryOperator<String> copy) {
    return paths == null ? this : new ChangedFiles(paths.stream().map(copy).collect(toSet()));
  }

  boolean touch(Site site) {
    return paths == null
        || site.frames().stream().anyMatch(frame -> !frame.isStandard() && hold(paths, frame));
  }

  /**
   * A class file has only its source's bare name, and that need not lie in its package's directory.
   */
  private static boolean hold(Set<String> paths, Frame frame) {
    if (frame.path() != null) {
      return paths.contains(Resolver.realPath(frame.path()));
    }
    String inPackage =
        frame.className().substring(0, frame.className().lastIndexOf('.') + 1).replace('.', '/');
    return paths.stream()
        .anyMatch(
            path ->
                path.endsWith("/" + inPackage + frame.file())
                    || (path.endsWith("/" + frame.file()) && declares(path, inPackage)));
  }

  private static boolean declares(String path, String inPackage) {
    String source = Objects.requireNonNullElse(Fs.smallFile(path, 1 << 23), "");
    return source.contains("package " + inPackage.replaceFirst("/$", "").replace('/', '.'));
  }

  /** Give what is the same for two runs that race the same files. */
  String identity() {
    return paths == null ? "" : new TreeSet<>(paths).toString();
  }
}
