package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Record which real files the programs of one test runner have read or looked for. That is all the
 * code, data and settings on disk that their runs can depend on.
 */
public final class Inputs {
  /** With the files by which a JVM attaches an agent to itself, as Mockito has it do. */
  private static final Pattern NO_FILES =
      Pattern.compile(
          "(?s)/(proc|sys|dev(?!/shm/))(/.*)?|.*/(hsperfdata_[^/]+(/\\d*)?|\\.(java|attach)_pid\\d+(\\.tmp)?)");

  /** A build writes these anew each time, with the times of its tests. */
  private static final Pattern TEST_REPORTS =
      Pattern.compile(
          "(?s).*/(target/(surefire|failsafe)-reports|build/(test-results|reports/tests))/.+");

  /** Maps the name of a build's directory to the files that make it one. */
  private static final Map<String, List<String>> BUILDS =
      Map.of(
          "target",
          List.of("pom.xml", "Cargo.toml"),
          "build",
          List.of("build.gradle", "build.gradle.kts"));

  /**
   * Name one.
   *
   * @param whole whether its content or listing counts, and not only what kind of thing it is
   */
  public record Input(String path, boolean whole) {}

  /** Hold what a path led to when it was first named. */
  private record Seen(Stat stat, boolean read) {}

  private final Map<String, Seen> seen = new HashMap<>();
  private Map<String, Seen> marked = Map.of();
  private final String workspace;
  private final String reports;
  private boolean keepsAll;
  private boolean lostTrack;

  /**
   * Take two directories that no result depends on.
   *
   * @param workspace that of the sandboxes, which holds nothing but what runs have made
   * @param reports that of the reports, which a runner may list as it looks for tests
   */
  public Inputs(String workspace, String reports) {
    this.workspace = workspace;
    this.reports = reports;
  }

  synchronized void saw(Request request, Supplier<@Nullable List<Resolver.Walk>> walker) {
    String given = request.paths().get(0).path();
    if (request.checks() && given.startsWith("/")) {
      add(given, false);
      return;
    }
    boolean reads =
        request.passesOn() || (request.opens() && !request.flags().contains(Flag.TRUNCATE));
    for (Resolver.Walk walk : Objects.requireNonNullElse(walker.get(), List.<Resolver.Walk>of())) {
      add(walk.named(), reads);
      add(walk.reached(), reads);
      if (given.startsWith("/") && request.paths().size() == 1) {
        // A link on the way may lead elsewhere next time.
        add(given, reads);
      }
      // What lies in a directory that is moved is then read under other names.
      lostTrack |=
          request.passesOn() && isReal(walk.named()) && Fs.lstat(walk.named()).isDirectory();
    }
  }

  /** Learn that the runner has started, and has loaded no file of tests yet. */
  synchronized void mark() {
    marked = Map.copyOf(seen);
  }

  /** Learn that the runner forgets nothing that it has loaded when it turns to another file. */
  synchronized void keepAll() {
    keepsAll = true;
  }

  public synchronized boolean keepsAll() {
    return keepsAll;
  }

  /** Start the record of another file's tests, which the same runner takes from the mark on. */
  public synchronized Inputs fromMark() {
    Inputs next = new Inputs(workspace, reports);
    next.seen.putAll(keepsAll ? seen : marked);
    next.keepsAll = keepsAll;
    next.marked = marked;
    next.lostTrack = lostTrack;
    return next;
  }

  private boolean isReal(String path) {
    return !Paths.within(path, workspace)
        && !NO_FILES.matcher(path).matches()
        && !TEST_REPORTS.matcher(path).matches()
        && !path.equals(reports)
        && !path.equals(reports + "/");
  }

  private void add(String path, boolean read) {
    Seen earlier = seen.get(path);
    if (earlier != null ? read && !earlier.read() : isReal(path)) {
      seen.put(path, new Seen(earlier != null ? earlier.stat() : Fs.stat(path), read));
    }
  }

  /** List those of several runners, unless that cannot be done for one. */
  public static Optional<List<Input>> of(Collection<Inputs> records, Set<String> used) {
    List<Optional<List<Input>>> each = records.stream().map(record -> record.all(used)).toList();
    return Optional.of(each.stream().flatMap(Optional::stream).flatMap(List::stream).toList())
        .filter(any -> each.stream().allMatch(Optional::isPresent));
  }

  /**
   * List them, unless one has changed since it was read, or some are not known.
   *
   * @param used the paths whose size or time the code under test may go by
   */
  synchronized Optional<List<Input>> all(Set<String> used) {
    // A loader may only look at a source's time, and then read what was compiled from it.
    Set<String> stems = new HashSet<>();
    seen.forEach(
        (path, was) -> {
          if (was.read() && was.stat().kind() == Kind.FILE) {
            stems.add(stem(path));
          }
        });
    List<Input> inputs = new ArrayList<>();
    for (Map.Entry<String, Seen> each : seen.entrySet()) {
      String path = each.getKey();
      Stat was = each.getValue().stat();
      boolean whole =
          (each.getValue().read() && !(was.isDirectory() && isLittered(path, was)))
              || (was.kind() == Kind.FILE && (used.contains(path) || stems.contains(stem(path))));
      Stat now = Fs.stat(path);
      if (now.kind() != was.kind() || (whole && now.changed() != was.changed())) {
        return Optional.empty();
      }
      inputs.add(new Input(path, whole));
    }
    return lostTrack || inputs.isEmpty() ? Optional.empty() : Optional.of(inputs);
  }

  /** What else lies in a directory such as /tmp, or at the top of a build's, is chance. */
  private static boolean isLittered(String directory, Stat stat) {
    return stat.isShared()
        || BUILDS.getOrDefault(Paths.leaf(directory), List.of()).stream()
            .anyMatch(file -> Fs.stat(Paths.join(Paths.parent(directory), file)).exists());
  }

  private static String stem(String path) {
    String name = Paths.leaf(path);
    int dot = name.indexOf('.', 1);
    return dot < 0 ? name : name.substring(0, dot);
  }
}
