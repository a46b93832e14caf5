package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Landlock;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Run a program, and stop it and its descendants before each path call. */
public final class ProcessInterceptor {
  /**
   * Record how a program ended.
   *
   * @param code its exit code, or 128 plus the signal that ended it
   * @param lingered whether it had exited at the time-out, and only its descendants ran on
   */
  public record Exit(int code, boolean timedOut, boolean lingered, String output) {}

  /** Lets a program run unobserved. */
  public static final CallHandler IGNORE =
      new CallHandler() {
        @Override
        public @Nullable Call before(Request request, int thread, SiteSource source) {
          return null;
        }

        @Override
        public void gap(String reason) {
          // Nothing is concluded from such a run.
        }
      };

  private static final Filter FILTER = new Filter(List.of());
  private static final Filter WITH_OWNERS = new Filter(OtherOwner.BY_DESCRIPTOR);

  private static final Launch PROBE =
      new Launch("/bin/sh", List.of("sh", "-c", ":"), Map.of(), "/", false);

  private static final AtomicBoolean HAS_WORKED = new AtomicBoolean();

  static {
    try (Spawn spawn = new Spawn(PROBE)) {
      FilteredStart.rehearse(spawn);
    }
  }

  private ProcessInterceptor() {}

  /** Run a program with no input, and read no stack. */
  public static Exit run(Launch launch, CallHandler handler, Duration timeout, Sessions sessions) {
    try (Input nothing = Input.none();
        Binaries binaries = new Binaries()) {
      return run(launch, nothing, handler, new Stacks(binaries, false, ""), timeout, sessions);
    }
  }

  /** Run a program to its end, or kill its whole tree at the time-out. */
  public static Exit run(
      Launch launch,
      Input input,
      CallHandler handler,
      Stacks stacks,
      Duration timeout,
      Sessions sessions) {
    try (Subreaper unused = new Subreaper();
        Output output = new Output();
        Spawn spawn =
            launch.shareTerminal()
                ? new Spawn(launch, 0, 1, 2)
                : new Spawn(launch, input.descriptor(), output.writingEnd(), output.writingEnd())) {
      return supervise(
          launch,
          spawn,
          output,
          handler,
          stacks,
          sessions,
          supervision -> supervision.serve(timeout));
    }
  }

  /**
   * Start a program where the interceptor does not work, held by its Landlock rules alone. Return
   * its id or the negated errno.
   */
  public static int startUnobserved(Launch launch, int... descriptors) {
    Confinement confinement = launch.confinement();
    try (Spawn spawn = new Spawn(launch, descriptors);
        Landlock rules = confinement.enter()) {
      return FilteredStart.withoutFilter(spawn, rules);
    } finally {
      confinement.leave();
    }
  }

  /** Start a program under the filter, and have it served to its end. */
  static Exit supervise(
      Launch launch,
      Spawn spawn,
      Output output,
      CallHandler handler,
      Stacks stacks,
      Sessions sessions,
      Function<Supervision, Exit> serve) {
    Filter filter =
        handler.hasOtherUser() || handler.watchesDescriptors() || handler instanceof Relay
            ? WITH_OWNERS
            : FILTER;
    Confinement confinement = launch.confinement();
    try (Landlock rules = confinement.enter()) {
      FilteredStart start = new FilteredStart(spawn, filter.address(), rules);
      return served(
          launch,
          start,
          listener ->
              serve.apply(
                  new Supervision(
                      filter, start, listener, sessions, handler, output, stacks, confinement)));
    } finally {
      confinement.leave();
    }
  }

  private static Exit served(Launch launch, FilteredStart start, IntFunction<Exit> serve) {
    int listener = start.listener();
    if (listener < 0) {
      throw refused(listener);
    }
    try {
      Exit exit = serve.apply(listener);
      return exit.code() >= 0
          ? exit
          : new Exit(
              127,
              exit.timedOut(),
              false,
              "Cannot start "
                  + launch.program()
                  + " in "
                  + launch.directory()
                  + ": "
                  + (exit.code() == -8
                      ? "it is a script with no #! line, or is built for another system"
                      : Errno.describe(-exit.code())));
    } finally {
      Fs.close(listener);
      // The spawn's memory must outlive the call that reads it.
      start.process();
    }
  }

  /** Say whether it works on this system. Only a yes is remembered, since a no may pass. */
  public static boolean works(Sessions sessions) {
    try {
      if (!HAS_WORKED.get()) {
        selfTest(sessions);
        HAS_WORKED.set(true);
      }
      return true;
    } catch (UnsupportedSystemException e) {
      return false;
    }
  }

  /** Intercept a real program, and refuse a system on which that does not work. */
  public static void selfTest(Sessions sessions) {
    List<String> seen = new ArrayList<>();
    Exit exit =
        run(
            new Launch(
                PROBE.program(),
                List.of("sh", "-c", "test -e /proc/self/swaprace-self-test"),
                Map.of(),
                "/",
                false),
            new CallHandler() {
              @Override
              public @Nullable Call before(Request request, int thread, SiteSource source) {
                seen.add(request.paths().get(0).path());
                return null;
              }

              @Override
              public void gap(String reason) {
                // It shows as the missing call.
              }
            },
            Duration.ofSeconds(10),
            sessions);
    if (exit.code() != 1 || !seen.contains("/proc/self/swaprace-self-test")) {
      throw new UnsupportedSystemException(
          "The process interceptor failed its self-test: it could not follow the calls of /bin/sh."
              + " It needs Linux 5.9 or later, and process_vm_readv on its own children: set"
              + " kernel.yama.ptrace_scope to 0 or 1, or give the container --cap-add SYS_PTRACE."
              + " Java targets (--java) work without.");
    }
  }

  private static UnsupportedSystemException refused(int result) {
    return new UnsupportedSystemException(
        Errno.EBUSY.is(result)
            ? "Another program already listens to this process's system calls, and Linux allows"
                + " only one. In WSL2, mirrored networking does that: set networkingMode=nat"
                + " under [wsl2] in the .wslconfig of your Windows user, and run wsl --shutdown."
                + " Elsewhere, do not run Swaprace under another Swaprace, or under a supervisor"
                + " that uses seccomp notification."
            : "The system refuses seccomp user notification ("
                + Errno.describe(-result)
                + "). Use Linux 5.9 or later; in a container, allow the seccomp system call, as"
                + " with --security-opt seccomp=unconfined. Java targets (--java) work without.");
  }
}
