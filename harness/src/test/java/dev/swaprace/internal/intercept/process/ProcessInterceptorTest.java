package dev.swaprace.internal.intercept.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.PathCalls;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.model.Operation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessInterceptorTest {
  private static final String PYTHON = "/usr/bin/python3";

  private final List<Request> seen = new ArrayList<>();
  private final List<String> gaps = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  @TempDir Path directory;

  private ProcessInterceptor.Exit run(Duration timeout, String... command) {
    Assumptions.assumeTrue(new File(command[0]).canExecute(), command[0] + " is not installed");
    try (Sessions sessions = new Sessions()) {
      return ProcessInterceptor.run(
          new Launch(
              command[0],
              List.of(command),
              Map.of("PATH", "/usr/bin:/bin"),
              directory.toString(),
              false),
          new CallHandler() {
            @Override
            public Call before(Request request, int thread, SiteSource source) {
              if (request.paths().get(0).path().contains("mine")) {
                seen.add(request);
              }
              return null;
            }

            @Override
            public void gap(String reason) {
              gaps.add(reason);
            }

            @Override
            public void note(String note) {
              notes.add(note);
            }
          },
          timeout,
          sessions);
    }
  }

  private ProcessInterceptor.Exit python(String script) {
    ProcessInterceptor.Exit exit =
        run(
            Duration.ofSeconds(60),
            PYTHON,
            "-Ic",
            "import ctypes, mmap, os\nc = ctypes.CDLL(None, use_errno=True)\nL = ctypes.c_long\n"
                + script);
    assertThat(exit.code()).as(exit.output()).isZero();
    return exit;
  }

  @Test
  void theTableAgreesWithTheKernelsHeadersOnBothProcessors() throws IOException {
    Map<String, ToIntFunction<PathCalls.Row>> headers =
        Map.of(
            "/usr/include/x86_64-linux-gnu/asm/unistd_64.h",
            PathCalls.Row::x86,
            "/usr/include/asm-generic/unistd.h",
            PathCalls.Row::arm);
    for (var header : headers.entrySet()) {
      Assumptions.assumeTrue(
          new File(header.getKey()).exists(), "linux-libc-dev for x86_64 is not installed");
      Map<String, Integer> numbers = new HashMap<>();
      Pattern.compile("#define __NR(?:3264)?_(?:new)?(\\w+)\\s+(\\d+)\n")
          .matcher(Files.readString(Path.of(header.getKey())))
          .results()
          .forEach(match -> numbers.put(match.group(1), Integer.valueOf(match.group(2))));
      List<PathCalls.Row> known =
          PathCalls.ROWS.stream().filter(row -> numbers.containsKey(row.name())).toList();
      assertThat(known)
          .hasSizeGreaterThan(35)
          .allSatisfy(
              row ->
                  assertThat(header.getValue().applyAsInt(row))
                      .as(row.name())
                      .isEqualTo(numbers.get(row.name())));
    }
  }

  @Test
  void newCallsAreDecodedWithTheirFlags() {
    python(
        """
        how = (ctypes.c_uint64 * 3)(os.O_WRONLY | os.O_CREAT, 0o600, 8)
        c.syscall(L(437), L(-100), b'mine', how, L(24))
        c.syscall(L(452), L(-100), b'mine', L(0o644), L(0x100))
        c.renameat2(-100, b'mine', -100, b'mine2', 1)
        c.statx(-100, b'mine2', 0x100, 0, ctypes.create_string_buffer(256))
        c.lsetxattr(b'mine2', b'user.a', b'b', L(1), 0)
        os.truncate('mine2', 0)
        c.chdir(b'mine2')
        os.fstat(os.open('.', os.O_RDONLY))
        """);
    assertThat(seen)
        .extracting(Request::verb)
        .containsExactly("open", "lchmod", "rename", "lstat", "lsetxattr", "truncate", "chdir");
    assertThat(seen.get(0).flags())
        .containsExactlyInAnyOrder(Flag.WRITE, Flag.WRITE_ONLY, Flag.CREATE, Flag.CONFINED);
  }

  @Test
  void pathsThatCrossOrEndAPageAndAreNotUtf8ArriveWhole() {
    python(
        """
        m = mmap.mmap(-1, 3 * 4096)
        base = ctypes.addressof(ctypes.c_char.from_buffer(m))
        c.mprotect(L(base + 8192), L(4096), 0)
        for at, name in ((4090, b'mine-\\xff' + b'/x' * 300), (8192 - 5, b'mine')):
            m[at:at + len(name)] = name
            c.access(L(base + at), 0)
        """);
    assertThat(seen)
        .extracting(request -> request.paths().get(0).path())
        .containsExactly("mine-\udcff" + "/x".repeat(300), "mine");
  }

  @Test
  void ioUringIsMissingSoThatItCannotHideCalls() {
    assertThat(
            python(
                    "c.syscall(L(425), L(8), ctypes.create_string_buffer(120));"
                        + " print(ctypes.get_errno())")
                .output())
        .isEqualTo(Errno.ENOSYS.number + "\n");
  }

  @Test
  void signalsDoNotRepeatACall() {
    python(
        """
        import signal
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.siginterrupt(signal.SIGALRM, False)
        signal.setitimer(signal.ITIMER_REAL, 0.0002, 0.0002)
        for _ in range(2000): c.access(b'mine', 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
        """);
    assertThat(seen).hasSize(2000);
    assertThat(gaps).isEmpty();
  }

  @Test
  void aShellWithBackgroundJobsGetsTrueAnswers() {
    String script =
        "i=0; while [ $i -lt 400 ]; do true & for j in 1 2 3 4 5 6 7 8; do [ -d . ] || echo wrong;"
            + " done; i=$((i+1)); done; wait; echo done";
    assertThat(run(Duration.ofSeconds(60), "/bin/sh", "-c", script).output()).isEqualTo("done\n");
  }

  @Test
  void theProgramGetsOnlyItsStandardStreams() {
    assertThat(run(Duration.ofSeconds(60), "/bin/ls", "/proc/self/fd").output())
        .isEqualTo("0\n1\n2\n3\n");
  }

  @Test
  void aCallThatBlindsTheInterceptorIsAGap() {
    python("c.chroot(b'/nowhere')");
    assertThat(gaps).singleElement().asString().contains("chroot");
  }

  @Test
  void theTimeOutEndsDetachedDescendantsAndNothingElse() throws Exception {
    Process bystander = new ProcessBuilder("sleep", "60").start();
    try {
      ProcessInterceptor.Exit exit =
          run(Duration.ofSeconds(2), "/bin/sh", "-c", "setsid sh -c 'sleep 60 & echo $!' &");
      assertThat(exit.timedOut() && exit.lingered()).isTrue();
      assertThat(Fs.text("/proc/" + exit.output().strip() + "/cmdline")).isEmpty();
      assertThat(exit.output()).matches("\\d+\n");
      assertThat(bystander.isAlive()).isTrue();
    } finally {
      bystander.destroyForcibly();
    }
  }

  @Test
  void aFloodOfOutputKeepsOnlyItsEnd() {
    assertThat(
            run(Duration.ofSeconds(60), "/bin/sh", "-c", "yes | head -c 20000000; echo end")
                .output())
        .hasSizeLessThanOrEqualTo(65536)
        .endsWith("end\n");
  }

  @ParameterizedTest
  @CsvSource({"ITIMER_REAL, SIGALRM", "ITIMER_PROF, SIGPROF"})
  void aSignalThatCanSpoilACallIsNeverPassedOver(String timer, String signal) {
    String wrong =
        python(
                """
                import signal
                signal.signal(signal.%s, lambda *_: None)
                signal.setitimer(signal.%s, 0.0005, 0.0005)
                wrong = sum(not os.path.exists('.') for _ in range(20000))
                signal.setitimer(signal.%2$s, 0)
                print(wrong)
                """
                    .formatted(signal, timer))
            .output();
    assertThat(notes).singleElement().asString().contains(signal, "EINTR");
    assertThat(gaps).as(wrong + " answers were wrong").hasSize(wrong.equals("0\n") ? 0 : 1);
  }

  @Test
  void handlersThatOnlyCleanUpAreNotReported() {
    python("os.path.exists('.')");
    run(Duration.ofSeconds(60), "/bin/bash", "-c", "trap : EXIT; [ -d . ]");

    assertThat(notes).isEmpty();
  }

  @Test
  void anOrphanStaysADescendantAndIsReaped() {
    String[] ids =
        python(
                """
                import time
                reader, writer = os.pipe()
                if os.fork() == 0:
                    parent = os.getpid()
                    if os.fork() == 0:
                        os.setsid()
                        while os.getppid() == parent: time.sleep(0.001)
                        os.path.exists('mine')
                        os.write(writer, b'%d %d' % (os.getppid(), os.getpid()))
                    os._exit(0)
                os.wait()
                ids = os.read(reader, 99).decode()
                while os.path.exists('/proc/' + ids.split()[1]): time.sleep(0.001)
                print(ids, end='')
                """)
            .output()
            .split(" ");
    assertThat(Long.valueOf(ids[0])).isEqualTo(ProcessHandle.current().pid());
    assertThat(seen).hasSize(1);
  }

  @Test
  void reapingLeavesTheExitCodesOfOtherChildrenAlone() {
    try (Spawn other =
        new Spawn(new Launch("/bin/sh", List.of("sh", "-c", "exit 7"), Map.of(), "/", false))) {
      int process = other.start();
      Awaitility.await().until(() -> ProcessState.of(process).isDead());
      String orphan =
          run(
                  Duration.ofSeconds(60),
                  "/bin/sh",
                  "-c",
                  "p=$(true & echo $!); while [ -d /proc/$p ]; do :; done; echo gone")
              .output();
      assertThat(orphan).isEqualTo("gone\n");
      assertThat(Spawn.reap(process)).isEqualTo(7);
    }
  }

  @Test
  void memoryIsNotReadForACallThatNoLongerWaits() {
    run(Duration.ofSeconds(60), "/bin/true");
    Filter filter = new Filter(List.of());
    try (Spawn spawn =
        new Spawn(new Launch("/bin/sleep", List.of("sleep", "60"), Map.of(), "/", false))) {
      FilteredStart start = new FilteredStart(spawn, filter.address(), null);
      int listener = start.listener();
      Notification call = new Notification(listener);
      try {
        while (call.receive()
            && (call.call() < 0
                || filter.signature(call.call()) == null
                || filter.signature(call.call()).operation() != Operation.CHDIR)) {
          call.answer(0);
        }
        assertThat(call.path(0)).isEqualTo("/");
        call.answer(0);
        // The process lives, and shares this one's memory until its exec, which now waits.
        assertThat(call.path(0)).isNull();
      } finally {
        Fs.close(listener);
        start.process();
      }
    }
  }
}
