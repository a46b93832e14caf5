package dev.swaprace.internal.intercept.stack;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.model.call.TestUnderWay;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.ProcessMemory;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Say where each call of one command and its descendants comes from. Nothing that goes wrong here
 * fails a run.
 */
public final class Stacks {
  /** The name of a source file that a run has written to its temp directory. */
  public static final String GENERATED = "<generated>";

  private static final int MAX_PROCESSES = 1024;

  private final Binaries binaries;
  private final boolean reading;
  private final String sandbox;
  private final Starts starts = new Starts();
  private boolean hasNode;
  private final Map<Integer, Integer> processOf = new Recent<>(MAX_PROCESSES);
  private final Map<Integer, TracedProcess> processes = new Recent<>(MAX_PROCESSES);

  /** The lines of the script that started each process. */
  private final Map<Integer, List<Frame>> startedAt = new Recent<>(MAX_PROCESSES);

  /** The test that started each process, where a stack has named it. */
  private final Map<Integer, TestUnderWay> startedFor = new Recent<>(MAX_PROCESSES);

  /**
   * Those of a script that gave its own process up to a program. It may be a mere wrapper, which
   * differs between machines.
   */
  private final Map<Integer, List<Frame>> replacedAt = new Recent<>(MAX_PROCESSES);

  /**
   * Start with no process.
   *
   * @param reading false to name programs alone
   * @param sandbox a directory whose files must not be read, and whose names may differ from run to
   *     run; or empty
   */
  public Stacks(Binaries binaries, boolean reading, String sandbox) {
    this.binaries = binaries;
    this.reading = reading;
    this.sandbox = sandbox;
  }

  private int processOf(int thread) {
    return processOf.computeIfAbsent(thread, Fs::processOf);
  }

  private TracedProcess traced(int thread) {
    if (binaries.trim()) {
      processes.values().removeIf(process -> process.node == null);
    }
    return processes.computeIfAbsent(
        processOf(thread),
        process -> new TracedProcess(process, binaries, path -> !isInSandbox(path)));
  }

  /** Take what Node says of a call that is to come, given the address of its text. */
  public void announce(int thread, long address) {
    TracedProcess process = traced(thread);
    process.node = process.node == null ? new NodeStack(binaries) : process.node;
    hasNode = true;
    try {
      binaries.memory.turnTo(thread);
      process.node.announce(
          thread, binaries.memory.string(address).substring(NodeStack.MARK.length()));
    } catch (IOException | RuntimeException garbled) {
      // That call gets no line.
    }
  }

  /**
   * Take the stack of a thread that is about to start a process, from a JVM that reads its own.
   * Unlike the other methods, this is for any thread to call.
   */
  public void starting(int thread, List<Frame> frames) {
    starts.announce(thread, frames);
  }

  /** Read a string of a waiting thread, however long. It is empty if the thread has gone. */
  public String textAt(int thread, long address) {
    try {
      binaries.memory.turnTo(thread);
      return binaries.memory.string(address);
    } catch (ProcessMemory.Unreadable gone) {
      return "";
    }
  }

  /** Drop what Node has said of calls so far, which a later call must not be matched with. */
  public void forgetAnnouncements() {
    processes.values().stream()
        .map(process -> process.node)
        .filter(Objects::nonNull)
        .forEach(NodeStack::forget);
  }

  /** Give a way to find the site of a waiting call. */
  public SiteSource of(StoppedThread thread) {
    // Each call must take its announcement, whether or not its site is asked for.
    NodeStack node = hasNode ? traced(thread.id()).node : null;
    NodeStack.Announcement announced =
        node == null ? null : node.match(thread.id(), thread.request());
    return new SiteSource() {
      @Override
      public Site read() {
        TracedProcess starter = node == null ? startingNode(processOf(thread.id())) : null;
        if (starter != null) {
          return site(thread, starter, latestSpawn(starter));
        }
        TracedProcess process = traced(thread.id());
        if (node == null) {
          return site(
              thread, process, reading && !isCopyOfStarter(thread) ? framesOf(thread) : List.of());
        }
        return site(thread, process, node.frames(announced, process.image));
      }

      @Override
      public @Nullable TestUnderWay test() {
        int id = processOf(thread.id());
        TestUnderWay outer = startersTest(id);
        return outer != null ? outer : ownTest(thread.id());
      }

      @Override
      public int asker(int maker) {
        return announced == null ? maker : announced.thread();
      }

      @Override
      public boolean isCostly() {
        return true;
      }
    };
  }

  /** Until its first exec, a child has its parent's stack, and so runs its parent's test. */
  private @Nullable TestUnderWay ownTest(int thread) {
    int id = processOf(thread);
    return traced(thread).test(() -> startedAt.containsKey(id) ? id : Fs.parentOf(id));
  }

  /** Find the test that started a process, or one of its ancestors. */
  private @Nullable TestUnderWay startersTest(int process) {
    return startedFor.isEmpty()
        ? null
        : Fs.upFrom(process)
            .limit(MAX_PROCESSES)
            .filter(startedAt::containsKey)
            .limit(1)
            .mapToObj(startedFor::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
  }

  private List<Frame> framesOf(StoppedThread thread) {
    TracedProcess process = traced(thread.id());
    List<Frame> frames = process.frames(thread);
    return frames.isEmpty() && process.isNative() && !startedAt.containsKey(processOf(thread.id()))
        ? SpawningThread.of(thread)
            .filter(starter -> Registers.of(starter).clones())
            .map(process::frames)
            .orElse(frames)
        : frames;
  }

  /** Find the Node that waits for a child to make its first exec. */
  private @Nullable TracedProcess startingNode(int child) {
    TracedProcess parent =
        hasNode && !startedAt.containsKey(child) ? processes.get(Fs.parentOf(child)) : null;
    return parent == null || parent.node == null ? null : parent;
  }

  private static List<Frame> latestSpawn(TracedProcess starter) {
    NodeStack node = requireNonNull(starter.node);
    return node.frames(node.latestSpawn(), starter.image);
  }

  /** Until its first exec, a child has the very stack that its JVM has sent. */
  private boolean isCopyOfStarter(StoppedThread thread) {
    int id = processOf(thread.id());
    return !startedAt.containsKey(id) && starts.of(id) != null;
  }

  private Site site(StoppedThread thread, TracedProcess process, List<Frame> read) {
    // An interpreter's own functions say nothing of its script.
    boolean ofInterpreter = process.isInterpreter() && process.isNative();
    List<Frame> frames = new ArrayList<>(ofInterpreter ? List.of() : read);
    boolean hasLine =
        process.isNative()
            ? Site.own(frames).stream().anyMatch(frame -> frame.line() > 0)
            : !frames.isEmpty() && Site.own(frames).get(0).line() > 0;
    int id = processOf(thread.id());
    if (!hasLine) {
      frames.addAll(replacedAt.getOrDefault(id, List.of()));
    }
    boolean hasLeftScript = process.hasLeftItsScript(read);
    startOf(id).forEach(frame -> frames.add(hasLeftScript ? frame.awaitingProcess() : frame));
    frames.replaceAll(this::steady);
    if (!starts.isEmpty()) {
      frames.replaceAll(Stacks::startersOwn);
    }
    boolean named =
        hasLine || (process.isTool() && frames.stream().anyMatch(frame -> frame.line() > 0));
    String program = isGenerated(process.image.program) ? "program" : process.program;
    return Site.of(
        frames,
        new Site.Command(
            program,
            Site.call(thread.request()),
            named ? null : process.language(),
            named
                ? ""
                : reading ? process.whyNoLine() : "Stacks were not read: leave out --no-stacks."));
  }

  /**
   * Code with no source file, such as a stripped tool or the text after {@code bash -c}, works for
   * whoever started it, as a library does.
   */
  private static Frame startersOwn(Frame frame) {
    return frame.owner() == null && frame.path() == null && frame.className().isEmpty()
        ? frame.ownedBy(Frame.Owner.LIBRARY)
        : frame;
  }

  private boolean isInSandbox(String path) {
    return !sandbox.isEmpty() && Paths.within(path, sandbox);
  }

  private boolean isGenerated(String path) {
    return !sandbox.isEmpty() && Paths.within(path, sandbox + "/tmp");
  }

  private Frame steady(Frame frame) {
    String path = frame.path();
    return path == null || !isInSandbox(path)
        ? frame
        : frame.named(isGenerated(path) ? GENERATED : frame.file());
  }

  /** A child that has not yet made an exec runs its parent's program. */
  private List<Frame> startOf(int process) {
    if (starts.isEmpty() && startedAt.values().stream().allMatch(List::isEmpty)) {
      return List.of();
    }
    return Fs.upFrom(process)
        .limit(MAX_PROCESSES)
        .mapToObj(at -> startedAt.containsKey(at) ? startedAt.get(at) : starts.of(at))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(List.of());
  }

  /** Say whether a thread's program is in Go, whose stacks have no room to spare. */
  public boolean runsGo(int thread) {
    Image image = new Image(processOf(thread), binaries, path -> !isInSandbox(path));
    image.refresh();
    Image.Module main = image.main();
    return main != null && main.binary().language == Language.GO;
  }

  /** Learn that a thread is about to run another program. */
  public void executing(StoppedThread thread) {
    int id = processOf(thread.id());
    TracedProcess starter = startingNode(id);
    List<Frame> read =
        starter != null
            ? latestSpawn(starter)
            : reading && traced(thread.id()).namesItsChildren() ? framesOf(thread) : List.of();
    List<Frame> frames =
        read.stream().filter(frame -> !frame.isStandard() && frame.line() > 0).toList();
    if (!startedAt.containsKey(id)) {
      Optional.ofNullable(startersTest(id))
          .or(() -> Optional.ofNullable(ownTest(thread.id())))
          .ifPresent(test -> startedFor.put(id, test));
      startedAt.put(id, Stream.concat(frames.stream(), startOf(id).stream()).toList());
    } else if (!frames.isEmpty() && !startedAt.get(id).containsAll(frames)) {
      replacedAt.putIfAbsent(id, frames);
    }
    processes.remove(id);
  }
}
