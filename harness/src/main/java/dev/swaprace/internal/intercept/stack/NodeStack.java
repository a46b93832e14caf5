package dev.swaprace.internal.intercept.stack;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.Spelling;
import dev.swaprace.internal.model.call.StackBuilder;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Operation;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Match the system calls of one Node process with the stacks that {@code stacks.cjs} announces. An
 * asynchronous call is made later, by another thread, so they are matched by path.
 */
public final class NodeStack {
  /** The start of the path that an announcement pretends to look for. */
  public static final String MARK = "/proc/self/swaprace-stack:";

  /** The name of the script on disk. */
  public static final String SCRIPT = "swaprace-stacks.cjs";

  private static final int MAX_REMEMBERED = 4096;
  private static final Pattern SPY =
      Pattern.compile("/node_modules/(jest-mock|@vitest/spy|tinyspy|sinon)/");

  /**
   * Hold a call of Node's fs module. Its frames stay JSON until they are asked for, which in most
   * runs few are.
   */
  record Announcement(int thread, String name, boolean sync, List<String> paths, String frames) {}

  /** Hold the first line of an announcement. The keys are those that the script writes. */
  public record Head(String name, boolean sync, List<String> paths) {}

  /**
   * Hold one of its frames.
   *
   * @param start where its function starts, which tells that from others of its name
   * @param source the place that it stands for, if its script was transformed as it was loaded
   */
  public record Place(
      String file,
      String function,
      int line,
      int column,
      boolean awaits,
      String start,
      List<Source> source) {}

  /** Hold a place in a source file. */
  public record Source(String file, int line, int column) {}

  private record Announced(Announcement call, Set<Operation> made) {}

  private final Deque<Announced> announced = new ArrayDeque<>();
  private final Map<String, SourceMap> sourceMaps;

  NodeStack(Binaries binaries) {
    sourceMaps = binaries.sourceMaps;
  }

  /**
   * Have every Node that starts in an environment load the script.
   *
   * @param directory where to keep it
   * @param everywhere whether to announce calls on paths outside that directory too
   */
  public static Map<String, String> preloaded(
      Map<String, String> environment, String directory, boolean everywhere) {
    Map<String, String> changed = new LinkedHashMap<>(environment);
    changed.merge(
        "NODE_OPTIONS",
        requiring(written(directory, everywhere)),
        (theirs, ours) -> ours + " " + theirs);
    return changed;
  }

  /** Write the script for {@link #preloaded}, and give its path. */
  public static synchronized String written(String directory, boolean everywhere) {
    String path = Paths.join(directory, (everywhere ? "all-" : "") + SCRIPT);
    if (!Fs.lstat(path).exists()) {
      try (InputStream in = requireNonNull(NodeStack.class.getResourceAsStream("stacks.cjs"))) {
        Pinned.writeFile(path, in.readAllBytes(), 0644, 0, 0);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return path;
  }

  /** Give the words of NODE_OPTIONS that have Node load a file. */
  public static String requiring(String path) {
    return "--require \"" + path.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
  }

  /** Say whether a call is part of how a loader compiles a module. Only tests are told that. */
  public static boolean isLoading(Site site) {
    return site.frames().stream().anyMatch(frame -> frame.file().equals("<loader>"));
  }

  void forget() {
    announced.clear();
  }

  void announce(int thread, String text) throws IOException {
    int end = text.indexOf('\n');
    Head head = Json.read(Head.class, text.substring(0, end));
    announced.addFirst(
        new Announced(
            new Announcement(
                thread, head.name(), head.sync(), head.paths(), text.substring(end + 1)),
            EnumSet.noneOf(Operation.class)));
    if (announced.size() > MAX_REMEMBERED) {
      announced.removeLast();
    }
  }

  private static List<Place> places(Announcement call) {
    try {
      return List.of(Json.read(Place[].class, call.frames()));
    } catch (IOException | IllegalArgumentException garbled) {
      return List.of();
    }
  }

  /**
   * Find a system call's announcement: the oldest that still waits for just this call, or else the
   * latest on a path above or below.
   */
  @Nullable Announcement match(int thread, Request request) {
    String path = request.paths().get(0).path();
    Announced near = null;
    Announced waiting = null;
    for (Announced each : announced) {
      if (each.call().sync() == (each.call().thread() == thread)
          && !each.call().paths().isEmpty()) {
        // Node walks a tree by descriptor only inside the one call that is under way.
        if (each.call().sync()
            && (request.paths().get(0).spelling() == Spelling.DESCRIPTOR_RELATIVE
                || isNear(each, path))) {
          return each.call();
        }
        near = near == null && isNear(each, path) ? each : near;
        waiting =
            each.call().paths().contains(path)
                    && makes(each.call().name(), request.operation())
                    && !each.made().contains(request.operation())
                ? each
                : waiting;
      }
    }
    Announced found = waiting == null ? near : waiting;
    if (found == null) {
      return null;
    }
    found.made().add(request.operation());
    return found.call();
  }

  /** A recursive call works on parents and children, and mkdtemp adds to a name. */
  private static boolean isNear(Announced announced, String path) {
    return announced.call().paths().stream()
        .anyMatch(
            given ->
                Paths.within(given, path)
                    || Paths.within(path, given)
                    || (announced.call().name().startsWith("mkdtemp") && path.startsWith(given)));
  }

  private static boolean makes(String function, Operation operation) {
    return operation == Operation.OPEN
        ? function.matches("open.*|.*File|readdir|truncate")
        : function.matches("l?" + Words.of(operation));
  }

  /**
   * Find the call that started the newest child. Node waits in it until the child has made its
   * exec.
   */
  @Nullable Announcement latestSpawn() {
    return announced.stream()
        .map(Announced::call)
        .filter(call -> call.name().equals("spawn"))
        .findFirst()
        .orElse(null);
  }

  /** A spy stands in for the function of Node that it wraps. */
  private static Frame.@Nullable Owner ownerOf(String file) {
    return SPY.matcher(file).find()
        ? Frame.Owner.STANDARD
        : file.contains("/node_modules/") ? Frame.Owner.LIBRARY : null;
  }

  List<Frame> frames(@Nullable Announcement call, Image image) {
    StackBuilder stack = new StackBuilder();
    for (Place place : call == null ? List.<Place>of() : places(call)) {
      Source source =
          place.source().stream()
              .filter(each -> image.mayRead(each.file()) && Fs.stat(each.file()).exists())
              .findFirst()
              .orElse(new Source(place.file(), place.line(), place.column()));
      Frame frame =
          Frame.in(Language.NODE, source.file(), place.function(), source.line(), source.column());
      if (image.mayRead(source.file())) {
        frame = sourceMaps.computeIfAbsent(source.file(), SourceMap::of).original(frame);
      }
      // A column of 0 marks a frame that only awaits the call.
      frame = place.awaits() ? frame.at(0) : frame;
      stack.add(frame.ownedBy(ownerOf(place.file())), place.file() + place.start());
    }
    return stack.frames();
  }
}
