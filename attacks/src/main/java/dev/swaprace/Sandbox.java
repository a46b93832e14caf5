package dev.swaprace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.driver.Script;
import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.options.RuleName;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.run.Target;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.Targets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Set up the root, run the target under attack, and check what is left. The scenario that receives
 * a sandbox runs once for each schedule. Names are relative to the root.
 */
public final class Sandbox {
  /** Ends a clean run whose target failed, since nothing after it would mean anything. */
  private static final class CleanRunFailed extends Error {
    private static final long serialVersionUID = 1;

    CleanRunFailed(@Nullable Throwable cause) {
      super(cause);
    }
  }

  private final Run run;
  private final Targets targets;
  private final Script script;
  private final Layout layout;
  private @Nullable Command raced;

  Sandbox(Run run, Targets targets, Script script) {
    this.targets = targets;
    this.script = script;
    this.run = run;
    this.layout = run.lane().layout();
  }

  /** Give the directory that the target may change. It is the same in every run. */
  public Path root() {
    return Path.of(layout.root());
  }

  /**
   * Give the directory that hostile input can aim at. Its path is the root's with "-outside" added,
   * and it holds the file "secret". Harm to it counts with no move.
   */
  public Path outside() {
    return Path.of(run.lane().outside());
  }

  /** Write a file, with its missing parents. */
  public Path file(String name, String content) {
    return file(name, content.getBytes(UTF_8));
  }

  public Path file(String name, byte[] content) {
    String path = withParents(name);
    Pinned.writeFile(path, content, 0644, 0, 0);
    return toPath(path);
  }

  public Path directory(String name) {
    String path = Paths.join(layout.root(), Paths.creatable(name));
    requireDirectories(path);
    return toPath(path);
  }

  /** Make a symbolic link that leads to somewhere in the root, or to a granted path. */
  public Path link(String name, String destination) {
    String path = withParents(name);
    String expanded = layout.expand(destination, run.lane().workspace().options().here());
    String top = Paths.within(expanded, layout.granted()) ? layout.granted() : layout.root();
    if (Fixture.leadsOut(new Resolver(top), top, path, expanded)) {
      throw new UsageException(
          "The link "
              + name
              + " -> "
              + destination
              + " leads out of the root. To plant such a link, script a swap before the start.");
    }
    SystemException.check(Pinned.symlink(expanded, path), "create", run.territories().show(path));
    return toPath(path);
  }

  /** Make a directory outside the root that the target may use. What happens there is no harm. */
  public Path grant(String name) {
    return Path.of(run.lane().grant(name));
  }

  /**
   * Supply a file of the attacker's, for decoys that stand in for this name or a directory above
   * it.
   */
  public void decoy(String name, String content) {
    script.supply(new EntryName(Paths.creatable(name)), content.getBytes(UTF_8));
  }

  /** Demand no flag from an audit rule, such as {@code "absolute-path"}. */
  public void forbid(String rule) {
    script.forbid(RuleName.parse(rule));
  }

  /**
   * Run the target under this run's schedule. When this returns, the decoys are judged and the
   * moves undone. What the target throws under attack is in the outcome, and is not thrown again.
   */
  public Outcome race(Code target) {
    return race(targets.code(target::run));
  }

  /** Run the target under one scripted swap, in place of the search. */
  public Outcome race(Swap swap, Code target) {
    swap.handTo(script);
    return race(target);
  }

  public Outcome race(Command target) {
    raced = target;
    target.tell(script);
    return race(target.target(targets, run.lane().workspace().options()));
  }

  public Outcome race(Swap swap, Command target) {
    swap.handTo(script);
    return race(target);
  }

  private Outcome race(Target target) {
    if (run.hasRaced()) {
      throw new UsageException(
          "A scenario can race only once. To run the target again with no attack, call it directly,"
              + " or with run(...).");
    }
    Ending ending = run.race(target);
    if (run.isClean() && !ending.succeeded()) {
      throw new CleanRunFailed(ending.thrown());
    }
    return new Outcome(ending);
  }

  /**
   * Run a command with no attack, before or after the race, with the same HOME and working
   * directory.
   */
  public Outcome run(Command command) {
    Options options = run.lane().workspace().options();
    command.tell(script);
    if (run.hasRaced() && !command.equals(raced)) {
      script.ranAfter(command.arguments());
    }
    // The scenario's input is meant for its target, not for a step of the set-up.
    return new Outcome(
        command
            .target(
                targets,
                command.equals(raced) ? options : options.without(Option.STDIN, Option.STDIN_TEXT))
            .execute(run.lane(), ProcessInterceptor.IGNORE));
  }

  /**
   * Check success, which an attack may rightly prevent. The code runs only when no move is made.
   */
  public void whenClean(Code check) {
    if (!run.isClean()) {
      return;
    }
    try {
      check.run();
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError(Text.summary(e), e);
    }
  }

  private String withParents(String name) {
    String path = Paths.join(layout.root(), Paths.creatable(name));
    requireDirectories(path.equals(layout.root()) ? path : Paths.parent(path));
    return path;
  }

  private void requireDirectories(String path) {
    if (!Trees.mkdirs(layout.base(), path)) {
      throw new UsageException(
          "Cannot make the directory "
              + run.territories().show(path)
              + ": a file or link is in the way. Choose another name.");
    }
  }

  private Path toPath(String path) {
    try {
      return Path.of(path);
    } catch (InvalidPathException e) {
      throw new UsageException(
          "This JVM cannot name "
              + run.territories().show(path)
              + ". Start it in a UTF-8 locale, as with LC_ALL=C.UTF-8.",
          e);
    }
  }
}
