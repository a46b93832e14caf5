package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.process.Spawn;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Landlock;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Find out whether this system can keep a run inside its sandbox, by trying to leave one. */
public final class Protection {
  /** Why the kernel confines nothing, with the remedy. */
  static final String NO_LANDLOCK =
      "It needs Landlock, from Linux 5.19: add landlock to the boot option lsm=, or let the"
          + " container make the landlock system calls.";

  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private Protection() {}

  /** Refuse a system on which Landlock does not stop a write. */
  public static void requireLandlock(Workspace workspace) {
    if (!Landlock.isAvailable()) {
      throw new UnsupportedSystemException("The kernel cannot confine a run. " + NO_LANDLOCK);
    }
    probe(
        workspace,
        "! echo changed >\"$0\"",
        launch -> {
          int process = ProcessInterceptor.startUnobserved(launch);
          return process < 0 ? process : Spawn.reap(process);
        },
        "Landlock failed its self-test. Use another kernel.");
  }

  /** Refuse a system on which a write does not land in the private copy. */
  public static void requirePrivateCopy(Workspace workspace) {
    ProcessInterceptor.selfTest(workspace.sessions());
    probe(
        workspace,
        "echo changed >\"$0\" && test -s \"$0\"",
        launch ->
            ProcessInterceptor.run(launch, ProcessInterceptor.IGNORE, TIMEOUT, workspace.sessions())
                .code(),
        "A run's changes cannot be led to a private copy, which needs ptrace on Swaprace's own"
            + " children. Run Swaprace under no debugger or tracer, and let the container make the"
            + " ptrace system call.");
  }

  /**
   * The script gets an empty file that lies beside its sandbox. It must succeed, and leave that
   * empty.
   */
  private static void probe(
      Workspace workspace, String script, ToIntFunction<Launch> run, String otherwise) {
    String file = workspace.file("probe");
    Pinned.writeFile(file, new byte[0], 0600, 0, 0);
    Layout layout = new Layout(workspace.file("probing"));
    Trees.clear(layout.base(), 0700);
    Boundary boundary = new Boundary(layout, new CleanChanges());
    boundary.enforce();
    int code =
        run.applyAsInt(
            new Launch(
                "/bin/sh", List.of("sh", "-c", script, file), Map.of(), "/", false, boundary));
    if (code != 0 || Fs.lstat(file).size() != 0) {
      throw new UnsupportedSystemException(otherwise);
    }
  }
}
