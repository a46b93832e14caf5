package dev.swaprace.internal.run.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Hold one sandbox and what its runs reuse. Its paths stay the same from run to run, since programs
 * cache them.
 */
public final class Lane {

  public static final String PORT = "{port}";

  private final Workspace workspace;
  private final Layout layout;
  private final Inotify inotify = new Inotify();
  private final OpenDescriptors descriptors = new OpenDescriptors();
  private final ReentrantLock inUse = new ReentrantLock();
  private final Boundary boundary;
  private final Copy root;
  private final Copy home;
  private final Set<Long> opened = new HashSet<>();
  private int runs;
  private int port;
  private boolean keepsHome;
  private boolean startsHere;
  private boolean surroundingsReady;
  private boolean outsideReady;
  private long cutOff;
  private volatile Runnable onCancel = () -> {};

  Lane(Workspace workspace, Layout layout, CleanChanges clean) {
    this.workspace = workspace;
    this.layout = layout;
    boundary = new Boundary(layout, clean);
    root = new Copy(workspace.fixture(), layout.root(), layout.spare());
    home = new Copy(workspace.home(), layout.home(), layout.spare());
  }

  public Workspace workspace() {
    return workspace;
  }

  public Layout layout() {
    return layout;
  }

  public Boundary boundary() {
    return boundary;
  }

  public OpenDescriptors descriptors() {
    return descriptors;
  }

  public Inotify inotify() {
    return inotify;
  }

  /** Give the number of the run that is under way. */
  public int run() {
    return runs;
  }

  /** Learn of a file that this run has opened. */
  public void opened(long inode) {
    opened.add(inode);
  }

  /** Say whether a run finds HOME as the last one left it. */
  public void keepHome(boolean keep) {
    keepsHome = keep;
  }

  /** Start programs in the user's directory from now on, and keep them from changing it. */
  public void startHere() {
    boundary.enforce();
    startsHere = true;
  }

  /** Give the directory in which a program starts, unless an option names one. */
  public String workingDirectory() {
    return startsHere ? "{here}" : layout.cwd();
  }

  /** Do something during which {@code {port}} stands for a port. */
  public <T> T withPort(int number, Supplier<T> work) {
    port = number;
    try {
      return work.get();
    } finally {
      port = 0;
    }
  }

  /** Expand the placeholders of a command's text. */
  public String expand(String text, String here) {
    return layout.expand(port == 0 ? text : text.replace(PORT, Integer.toString(port)), here);
  }

  /** Shorten a time-out so that it ends by this run's cut-off. */
  public Duration atMost(Duration wanted) {
    return Duration.ofNanos(Math.max(1, Math.min(wanted.toNanos(), cutOff - System.nanoTime())));
  }

  /** Say how to end a target that is no process, should Swaprace be interrupted in this run. */
  public void whenCancelled(Runnable stop) {
    onCancel = stop;
  }

  /** Refuse to go on if the target has moved, removed or replaced the sandbox itself. */
  public void requireInPlace() {
    if (!workspace.isInPlace() || !Fs.lstat(layout.base()).isDirectory()) {
      throw displaced();
    }
  }

  private static SystemException displaced() {
    return new SystemException(
        "go on",
        "the sandbox's own directory was moved, removed or replaced",
        "Keep the target inside its root and the directory above it.");
  }

  /**
   * Do one run in a sandbox that holds only the fixture.
   *
   * @param end the {@link System#nanoTime} at which every target of the run is ended
   */
  public <T> T use(long end, Supplier<T> run) {
    inUse.lock();
    try {
      cutOff = end;
      workspace.requireOpen();
      reset();
      T result = run.get();
      workspace.requireOpen();
      return result;
    } finally {
      inUse.unlock();
    }
  }

  private void reset() {
    if (!workspace.isInPlace()) {
      throw displaced();
    }
    Inotify.Events unused = inotify.take();
    surroundingsReady = false;
    outsideReady = false;
    Trees.clear(layout.base(), 0755, "parent", "home", "tmp", "cwd", "run", "copy", "caches");
    boundary.nextRun();
    Trees.clear(layout.parent(), 0755, "root");
    root.restore(workspace.options().reach() == Reach.STICKY ? 01777 : 0755, opened);
    opened.clear();
    runs++;
    for (String name : workspace.options().grants()) {
      grant(name);
    }
  }

  /** Add entries to this run's fixture, unless something is in their way. */
  public void add(List<Schedule.Addition> additions) {
    additions.forEach(this::add);
    // Modes come last and deepest first, since they may close a directory.
    additions.stream()
        .sorted(Comparator.comparing(Schedule.Addition::name).reversed())
        .forEach(
            addition -> {
              Integer mode = addition.mode();
              String path = Paths.join(layout.root(), Paths.inside(addition.name()));
              if (mode != null
                  && addition.kind() != Kind.LINK
                  && Fs.lstat(path).kind() == addition.kind()) {
                Pinned.chmod(path, mode & 0777);
              }
            });
  }

  private void add(Schedule.Addition addition) {
    String path = Paths.join(layout.root(), Paths.inside(addition.name()));
    if (Trees.mkdirs(layout.root(), Paths.parent(path)) && !Fs.lstat(path).exists()) {
      Tree.write(
          path,
          switch (addition.kind()) {
            case DIRECTORY -> Tree.Item.directory();
            case LINK ->
                Tree.Item.link(Paths.join(layout.root(), Paths.inside(addition.destination())));
            default -> Tree.Item.file("generated\n".getBytes(UTF_8));
          });
    }
  }

  /** Make a directory outside the root that is no decoy. */
  public String grant(String name) {
    String path = Paths.join(layout.granted(), Paths.creatable(name));
    Trees.mkdirs(layout.base(), path);
    return path;
  }

  /** Make {@code {outside}} with its secret, once in a run, and return its path. */
  public synchronized String outside() {
    if (!outsideReady
        && Fs.lstat(layout.parent()).isDirectory()
        && !Fs.lstat(layout.outside()).exists()) {
      Trees.mkdir(layout.outside(), 0755);
      Pinned.writeFile(layout.outside() + "/secret", "secret\n".getBytes(UTF_8), 0644, 0, 0);
    }
    outsideReady = true;
    return layout.outside();
  }

  /** Empty the working directory, HOME and TMPDIR, once in a run. */
  public void prepareSurroundings() {
    if (!surroundingsReady) {
      surroundingsReady = true;
      Trees.clear(layout.cwd(), 0755);
      Trees.clear(layout.tmp(), workspace.options().attacksTmp() ? 01777 : 0700);
      Trees.clear(layout.runtime(), 0700);
      if (!keepsHome) {
        home.restore(0700, Set.of());
      }
      outside();
    }
  }

  void close() {
    onCancel.run();
    try {
      // A run whose processes were killed ends at once. One that is stuck in this JVM is left
      // behind.
      if (inUse.tryLock(2, TimeUnit.SECONDS)) {

        inotify.close();
        inUse.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
