package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.system.linux.Fs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineIT {
  private static final String[] RACY = {
    "--", "sh", "-c", "[ -L \"$0\" ] || echo > \"$0\"", "{root}/f"
  };

  private User user;
  private Path sandboxes;

  @BeforeEach
  void logIn(@TempDir Path home) throws IOException {
    user = new User(home);
    sandboxes =
        Files.setPosixFilePermissions(
            Files.createDirectory(home.resolve("sand boxes é")),
            PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  private String[] check(String[] target, String... options) {
    return Stream.of(new String[] {"check", "--sandbox-dir", sandboxes.toString()}, options, target)
        .flatMap(Stream::of)
        .toArray(String[]::new);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          check --fixture nowhere -- true                | nowhere does not exist
          check --java No.Such                           | No.Such is not on the class path
          check --java java.lang.Math#nope               | has no static method nope
          check --java java.lang.Math#nope --jvm-arg -Xz | did not start
          check --raech root -- true                     | The nearest is --reach
          check --reach all -- true                      | Use one of: sticky
          check --moves teleport -- true                 | Unknown move
          check --budget soon -- true                    | such as 500ms
          check --out /proc/none -- true                 | /proc/none
          check --sandbox-dir /proc/none -- true         | Cannot make a sandbox
          check --saved nowhere -- true                  | add --save to create it
          check -- no-such-program                       | is not on the PATH
          check                                          | There is no target
          chekc                                          | Unknown command
          run nowhere.yaml                               | does not exist
          replay nowhere.json                            | nowhere.json
          check --stdin nowhere -- true                  | The input nowhere does not exist
          check --class-path gone.jar --java No.Such     | gone.jar, which does not exist
          check --class-path .:gone.jar -- true          | gone.jar, which does not exist
          run --class-path .:gone.jar                    | gone.jar, which does not exist
          check --stdin a --stdin-text b -- true         | Give either --stdin or --stdin-text
          check --class-path out.txt --java No.Such      | out.txt, which cannot be read as a jar
          help chekc                                     | Unknown command
          """)
  void badInputGetsOneLineAndExitTwo(String arguments, String message) throws Exception {
    User.Result result = user.swaprace(arguments.split(" ")).expect(2);
    assertThat(result.err().lines()).singleElement().asString().contains(message);
    assertThat(result.out()).isEmpty();
  }

  @Test
  @Tag("bulk")
  void theDemoGetsEveryVerdictAndItsFindingsReplay() throws Exception {
    User.Result demo = user.swaprace("demo").expect(0);
    assertThat(demo.out())
        .containsPattern("4 file API +vulnerable: RED in \\d+ of \\d+; fixed: GREEN\n")
        .containsOnlyOnce("Cause ");
    assertThat(demo.out().lines()).hasSizeLessThan(40);
    assertThat(demo.err()).isEmpty();
    user.swaprace("replay", "swaprace-report/report.json", demo.errors().get(0).id()).expect(1);
  }

  @Test
  void aFailingCleanRunShowsItsOutput() throws Exception {
    user.file("script.sh", "echo > $1/f; echo no luck; exit 4");
    assertThat(user.swaprace("check", "--", "sh", "script.sh", "{root}").expect(3).out())
        .contains("--expect-exit", "Output: no luck");
    user.swaprace("check", "--expect-exit", "4", "--", "sh", "{here}/script.sh", "{root}")
        .expect(1);
  }

  @Test
  void aReplayAfterTheFixIsNoLongerRed() throws Exception {
    user.file("script.sh", "echo > $1/f");
    String id =
        user.swaprace("check", "--", "sh", "{here}/script.sh", "{root}")
            .expect(1)
            .errors()
            .get(0)
            .id();
    user.file("script.sh", "mkdir $1/f");
    assertThat(user.swaprace("replay", "swaprace-report/report.json", id).expect(0).out())
        .contains("did not come back");
  }

  @Test
  void savedFindingsOfAnotherNameAreNotPassedOverInSilence() throws Exception {
    user.swaprace(check(RACY, "--saved", "saved", "--save")).expect(1);
    assertThat(
            user.swaprace("check", "--saved", "saved", "--", "mkdir", "{root}/a").expect(0).out())
        .contains("Not replayed: 2 saved findings");
  }

  @Test
  void aUsersOwnScenariosAndMovesPlugIn() throws Exception {
    user.compile(
            "Mine",
            System.getProperty("java.class.path"),
            """
            import dev.swaprace.*; import dev.swaprace.spi.*; import dev.swaprace.model.*;
            public class Mine implements Scenario.Provider, Move {
              public List<Scenario> scenarios() { return List.of(Scenario.of("mine", box -> box.race(() -> Files.writeString(box.root().resolve("f"), "")))); }
              public String name() { return "dangle"; }
              public List<String> variants(Opening opening) { return opening.role() == Role.LEAF ? List.of("") : List.of(); }
              public boolean apply(String variant, Entry entry) { return entry.linkTo(Decoy.DANGLING); }
            }\
            """)
        .file("classes/META-INF/services/dev.swaprace.Scenario$Provider", "Mine")
        .file("classes/META-INF/services/dev.swaprace.spi.Move", "Mine");
    assertThat(
            user.swaprace("run", "--class-path", "classes", "--moves", "dangle").expect(1).harms())
        .containsExactly("error create planted");
  }

  @Test
  void doctorSaysWhatWorksAndCheckRefusesWhereItDoesNot() throws Exception {
    assertThat(user.swaprace("doctor").expect(0).out()).contains("seccomp user notification works");
    // Under Swaprace itself the kernel refuses a second listener, as a container's profile would
    // the first.
    assertThat(
            user.swaprace(
                    "check",
                    "--timeout",
                    "60s",
                    "--",
                    User.installed("swaprace/bin/swaprace"),
                    "check",
                    "--",
                    "true")
                .expect(3)
                .out())
        .contains("exited with 2", "Another program already listens", "networkingMode=nat");
    user.environment.put("SWAPRACE_OPTS", "-Dos.name=Darwin");
    assertThat(user.swaprace("check", "--", "true").expect(2).err())
        .contains("needs Linux", "container");
  }

  @Test
  void accentsAndSpacesWorkUnderTheCLocale() throws Exception {
    user.environment.putAll(Map.of("LANG", "C", "LC_ALL", "C"));
    user.file("fix ture é/dé jà/ü", "x");
    String[] target = {"--", "sh", "-c", "[ $LC_ALL = C ] && cat \"$0\"", "{root}/dé jà/ü"};
    assertThat(user.swaprace(check(target, "--fixture", "fix ture é")).expect(1).out())
        .contains("<outside>/dé jà/ü");
  }

  @Test
  void aTargetMayLockItsRootAgainstAnUnprivilegedUser() throws Exception {
    user.swaprace(
            check(
                new String[] {
                  "--",
                  "sh",
                  "-c",
                  "mkdir -p \"$0/a/b\" && chmod 000 \"$0/a/b\" \"$0/a\" \"$0\"",
                  "{root}"
                },
                "--depth",
                "1"))
        .expect(1);
    assertThat(sandboxes).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"check", "fuzz --seed 1 --runs 200"})
  void movesAreMadeInADirectoryThatIsLockedAgainstItsOwner(String command) throws Exception {
    user.file("fixture/sub/a", "a");
    user.file("fixture/sub/d/b", "b");
    String script =
        "cd \"$0\"; [ -d sub/d ]; chmod 600 sub; [ -f sub/a ]; [ -d sub/d ]; chmod 700 sub; rm -f"
            + " sub/a";
    String[] arguments =
        Stream.of(
                command.split(" "),
                new String[] {"--fixture", "fixture", "--", "sh", "-c", script, "{root}"})
            .flatMap(Stream::of)
            .toArray(String[]::new);
    assertThat(user.swaprace(arguments).expect(1).out()).doesNotContain("Not proved");
  }

  @Test
  void whatADirectoryHoldsIsNotLostWhenTheTargetLocksIt() throws Exception {
    user.file("fixture/sub/a", "a");
    String script = "import os, sys; os.fchmod(os.open(sys.argv[1], os.O_NOFOLLOW), 0o600)";
    user.swaprace(
            check(
                new String[] {"--", "python3", "-c", script, "{root}/sub"}, "--fixture", "fixture"))
        .expect(0);
  }

  @Test
  void twoAtOnceDoNotDisturbEachOther(@TempDir Path otherHome) throws Exception {
    User other = new User(otherHome);
    Process first = other.start(check(RACY));
    assertThat(user.swaprace(check(RACY)).expect(1).harms())
        .isEqualTo(other.finish(first).expect(1).harms());
    assertThat(sandboxes).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "TERM", "KILL"})
  void noTargetOutlivesASignal(String signal) throws Exception {
    // A shell without job control starts background commands with SIGINT ignored, and a build may
    // be one.
    user.prefix.addAll(List.of("env", "--default-signal=INT"));
    Path pid = user.home.resolve("pid");
    Process swaprace =
        user.start(
            check(
                new String[] {
                  "--",
                  "sh",
                  "-c",
                  "setsid sh -c 'echo $$ > \"$0\"; exec sleep 300' \"$0\" & sleep 300",
                  pid.toString()
                },
                "--timeout",
                "5m"));
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> Files.exists(pid) && Files.readString(pid).endsWith("\n"));
    String commandLine = "/proc/" + Files.readString(pid).strip() + "/cmdline";
    User.run(user.home, Map.of(), "sh", "-c", "kill -" + signal + " " + swaprace.pid());
    assertThat(user.finish(swaprace).out()).isEmpty();
    if (signal.equals("KILL")) {
      Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> Fs.text(commandLine).isEmpty());
      assertThat(sandboxes).isNotEmptyDirectory();
      user.swaprace(check(RACY)).expect(1);
    }
    assertThat(Fs.text(commandLine)).isEmpty();
    assertThat(sandboxes).isEmptyDirectory();
  }

  /** Have Swaprace start in a mount namespace of its own, after a shell line that gets one path. */
  private void afterMounting(String line, Path path) {
    Assumptions.assumeTrue(User.ROOT, "mounting a file system needs root");
    user.prefix.addAll(
        List.of(
            User.program("unshare"), "-m", "sh", "-c", line + " && exec \"$@\"", path.toString()));
  }

  private void mountSandboxes(String options) {
    afterMounting("mount -t tmpfs -o " + options + " none \"$0\"", sandboxes);
  }

  @Test
  void aFullDiskIsInconclusive() throws Exception {
    mountSandboxes("size=1m");
    user.file("big/tree/f", "x".repeat(700_000));
    assertThat(
            user.swaprace(check(new String[] {"--", "rm", "-r", "{root}/tree"}, "--fixture", "big"))
                .expect(3)
                .out())
        .contains("No space left", "--sandbox-dir")
        .doesNotContain("deterministic");
  }

  @Test
  void aReadIsSeenOnANoatimeMount() throws Exception {
    mountSandboxes("noatime");
    user.file("fixture/f", "x");
    assertThat(
            user.swaprace(check(new String[] {"--", "cat", "{root}/f"}, "--fixture", "fixture"))
                .expect(1)
                .harms())
        .contains("error read planted");
  }

  @Test
  void aTerminalGetsAProgressLine() throws Exception {
    user.prefix.addAll(
        List.of(
            User.program("/usr/bin/python3"), "-c", "import pty, sys; pty.spawn(sys.argv[1:])"));
    Process process =
        user.start("check", "--", "sh", "-c", "sleep 0.03; test -e $0/a; :", "{root}");
    assertThat(user.finish(process).out()).containsPattern("\r\033\\[K.*\\d+/\\d+ schedules");
  }

  @Test
  void helpIsACommandToo() throws Exception {
    assertThat(user.swaprace("help", "check").expect(0).out())
        .contains("--stdin=FILE", "--exclude=GLOB");
    assertThat(user.swaprace("help").expect(0).out()).contains("doctor");
  }

  @Test
  void aWholeCommandInOneArgumentIsNamedAsSuch() throws Exception {
    assertThat(user.swaprace("check", "--", "rm -rf {root}/tree").expect(2).err())
        .contains("\"rm ...\"", "whole command in one argument");
    assertThat(user.swaprace("audit", "/bin/ls -l /tmp").expect(2).err())
        .contains("whole command in one argument");
  }

  @Test
  void aHeapThatIsTooSmallIsNamedWithItsRemedy() throws Exception {
    user.file("big/f", "x".repeat(50 << 20));
    user.environment.put("SWAPRACE_OPTS", "-Xmx24m");
    User.Result result = user.swaprace(check(RACY, "--fixture", "big")).expect(3);
    assertThat(result.out() + result.err())
        .contains("ran out of memory", "-Xmx")
        .doesNotContain("please report", ".java:");
  }

  @ParameterizedTest
  @CsvSource({"instances,max_user_instances", "watches,max_user_watches"})
  void anInotifyLimitIsNamedWithItsRemedy(String limit, String setting) throws Exception {
    Assumptions.assumeTrue(User.ROOT, "a user namespace may need root");
    user.privileged = true;
    user.prefix.addAll(
        List.of(
            User.program("unshare"),
            "-Ur",
            "sh",
            "-c",
            "echo 0 > /proc/sys/user/max_inotify_" + limit + " && exec \"$@\"",
            "sh"));
    assertThat(user.swaprace(check(RACY)).expect(3).out())
        .contains("Raise fs.inotify." + setting)
        .doesNotContain("Make room");
  }

  @Test
  void aTreeOfAnyDepthIsRemovedAndAMountInItIsNotEntered() throws Exception {
    String deep =
        """
        import os, sys
        os.chdir(sys.argv[1])
        for _ in range(5000): os.mkdir('d' * 40); os.chdir('d' * 40)
        os.chmod('.', 0)
        """;
    assertThat(
            user.swaprace(
                    check(
                        new String[] {"--", User.program("/usr/bin/python3"), "-c", deep, "{root}"},
                        "--timeout",
                        "2m"))
                .expect(3)
                .out())
        .contains("too long for Linux to spell");
    assertThat(sandboxes).isEmptyDirectory();

    user.file("precious/f", "x").file(sandboxes + "/swaprace-dead/swaprace.lock", "");
    Path point = Files.createDirectories(sandboxes.resolve("swaprace-dead/0/mounted"));
    user.privileged = true;
    afterMounting("mount --bind precious \"$0\"", point);
    user.swaprace(check(RACY)).expect(1);
    assertThat(user.home.resolve("precious/f")).exists();
  }

  @Test
  void doctorReportsYama() throws Exception {
    afterMounting(
        "mount -t tmpfs none $0 && mkdir $0/yama && echo 1 > $0/yama/ptrace_scope",
        Path.of("/proc/sys/kernel"));
    assertThat(user.swaprace("doctor").expect(0).out()).containsPattern("Yama +ptrace_scope is 1");
  }
}
