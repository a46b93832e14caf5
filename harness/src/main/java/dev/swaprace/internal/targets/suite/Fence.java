package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keep tests that run again from changing what lies outside their sandbox. A move can send code
 * down a path that no test takes, with real paths in hand, and a run can be killed before the test
 * has cleaned up.
 */
public final class Fence {
  /** The start of the note on a call that was refused under attack. */
  public static final String NOTE = "Under attack, a call was refused";

  private static final Pattern DEVICE = Pattern.compile("/proc/.*|/dev/(?!shm/).*|[^/].*");
  private static final Pattern OUTPUT =
      Pattern.compile(
          "(?s)(?!(.*/)?src/)(.*/)?(target|build|out|__pycache__|\\.[^/]*cache|\\.gradle|\\.hypothesis)(/.*)?");

  private final String project;
  private final Set<String> usual = new HashSet<>();

  /** Take the project's directory. */
  public Fence(String project) {
    this.project = Resolver.realPath(project);
  }

  /**
   * Give the path for which a call must be refused, if any. The project's files are never changed,
   * but for its build's output. Under attack, nor is anything in a directory that no clean run has
   * written to.
   */
  synchronized @Nullable String refuses(
      Request request, List<Resolver.Walk> walks, String sandbox, boolean attacked) {
    for (int i = 0; request.destructive() && i < walks.size(); i++) {
      String path = walks.get(i).reached();
      boolean fails = Fs.lstat(path).exists() ? request.needsFreeName(i) : !request.creates();
      if (fails || Paths.within(path, sandbox) || DEVICE.matcher(path).matches()) {
        continue;
      }
      boolean own = Paths.within(path, project);
      if ((own && !OUTPUT.matcher(Paths.below(path, project)).matches())
          || (attacked && usual.stream().noneMatch(directory -> Paths.within(path, directory)))) {
        return own ? Paths.below(path, project) : path;
      }
      if (!attacked) {
        usual.add(Paths.parent(path));
      }
    }
    return null;
  }
}
