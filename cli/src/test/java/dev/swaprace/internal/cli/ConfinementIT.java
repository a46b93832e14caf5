package dev.swaprace.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Fs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No rerun, and no run under attack, changes anything outside its sandbox. */
class ConfinementIT {
  private static final String PYTHON = "/usr/bin/python3";
  private static final int LANDLOCK = 444;

  private static final String STORE =
      """
      import os
      def save(path):
          if not os.path.islink(path):
              open(path, "w").close()
      """;

  /** It logs every run, and a link makes it empty the wrong directory. */
  private static final String JOB =
      """
      echo ran >>"$2/log"
      if [ -L "$1/job" ]; then chmod 0 "$2/kept/file"; rm -rf "$2/kept"; truncate -s 0 "$2/log"; : >"$2/log"; touch "$2/new"; fi
      """;

  @TempDir Path place;
  private User user;

  @BeforeEach
  void moveIn() throws IOException {
    user = new User(place);
    for (String script : List.of("changes.py", "without.py")) {
      user.file(
          "tests/" + script, Files.readString(Path.of("src/test/resources/confinement", script)));
    }
    user.file("kept/file", "only copy").file("fixture/job", "").file("log", "");
  }

  /** Make the files the user's own, so that nothing but Swaprace protects them. */
  private void handOver() throws Exception {
    if (User.ROOT && !user.privileged) {
      User.run(place, Map.of(), "chown", "-R", "65534:65534", ".");
    }
  }

  /** The time of the last change also moves with an owner, a link count or an attribute. */
  private Map<String, List<Object>> state(String top) {
    Map<String, List<Object>> state = new TreeMap<>();
    Trees.survey(place + "/" + top, 1000)
        .forEach(
            (name, stat) ->
                state.put(
                    name,
                    Arrays.asList(
                        stat.inode(),
                        stat.mode(),
                        stat.modified(),
                        stat.changed(),
                        Fs.smallFile(place + "/" + top + "/" + name, 1000))));
    assertThat(state).isNotEmpty();
    return state;
  }

  private User.Result test(String... rest) throws Exception {
    return user.swaprace(
        Stream.concat(
                Stream.of("test", "--moves", "symlink", "--depth", "1", "--reach", "contents"),
                Stream.of(rest))
            .toArray(String[]::new));
  }

  private static List<String> lines(User.Result result) {
    return result.errors().stream().map(finding -> finding.site().label()).distinct().toList();
  }

  private Map<String, List<Object>> twoTrees(boolean asRoot, int seed) throws Exception {
    assumeTrue(User.ROOT || !asRoot, "This needs root.");
    user.privileged = asRoot;
    user.file("expected", "");
    user.environment.put(
        "SEED", Integer.toString(seed + Integer.getInteger("confinement.seed", 0)));
    for (String tree : List.of("tree", "twin")) {
      User.run(
          place,
          Map.of(),
          User.program(PYTHON),
          "tests/changes.py",
          "make",
          user.environment.get("SEED"),
          place + "/" + tree);
    }
    handOver();
    return state("tree");
  }

  /**
   * The suite's own run changes the twin for real. A rerun passes only if it sees just the same of
   * the tree, and the line is raced only if the reruns pass.
   */
  @ParameterizedTest
  @CsvSource({"true, 1", "false, 2"})
  void aPytestRerunSeesItsChangesAndNobodyElseDoes(boolean asRoot, int seed) throws Exception {
    user.file("store.py", STORE)
        .file(
            "tests/test_store.py",
            """
            import os, pathlib, changes, store
            def test_saves(tmp_path):
                expected = pathlib.Path("expected")
                top = os.path.abspath("tree" if expected.read_text() else "twin")
                seen = changes.change(os.environ["SEED"], top)
                if not expected.read_text():
                    expected.write_text(seen)
                assert seen == expected.read_text()
                (tmp_path / "f").write_text("old")
                store.save(tmp_path / "f")
            """);
    Map<String, List<Object>> before = twoTrees(asRoot, seed);
    Map<String, List<Object>> twin = state("twin");
    User.Result result = test("--", User.tool("pytest/bin/python"), "-m", "pytest", "-q", "tests");
    assertThat(state("tree")).isEqualTo(before);
    assertThat(state("twin")).isNotEqualTo(twin);
    assertThat(lines(result.expect(1))).containsExactly("store.py:4");
  }

  @ParameterizedTest
  @CsvSource({"true, 3", "false, 4"})
  @Tag("slow")
  void norDoesAJvmWithItsChildrenAndItsNativeCode(boolean asRoot, int seed) throws Exception {
    String libraries =
        User.installed("libraries/junit-4.13.1.jar")
            + ":"
            + Stream.of(new File(User.installed("swaprace/lib")).listFiles())
                .map(File::getPath)
                .filter(jar -> jar.matches(".*/(hamcrest|jnr|jffi|asm)[^/]*"))
                .collect(joining(":"));
    user.compile(
        "StoreTest",
        libraries,
        """
        class Store {
          static void save(Path file) throws IOException {
            if (!Files.isSymbolicLink(file)) Files.writeString(file, "new");
          }
        }
        public class StoreTest {
          public interface C { int chmod(String path, int mode); }
          static final C NATIVE = jnr.ffi.LibraryLoader.create(C.class).load("c");
          @org.junit.Rule public org.junit.rules.TemporaryFolder tmp = new org.junit.rules.TemporaryFolder();
          @org.junit.Test public void saves() throws Exception {
            Path expected = Path.of("expected");
            Path top = Path.of(Files.size(expected) > 0 ? "tree" : "twin").toAbsolutePath();
            Path old = top.resolve("old");
            Files.setLastModifiedTime(old, java.nio.file.attribute.FileTime.fromMillis(1000));
            String seen = NATIVE.chmod(old.toString(), 0700) + " " + old.toFile().lastModified() + Files.isExecutable(old);
            Files.writeString(Files.move(old, top.resolve("moved")), "more", StandardOpenOption.APPEND);
            Process child = new ProcessBuilder("/usr/bin/python3", "tests/changes.py", "change", System.getenv("SEED"), top.toString()).start();
            seen += new String(child.getInputStream().readAllBytes());
            org.junit.Assert.assertEquals(0, child.waitFor());
            if (Files.size(expected) == 0) Files.writeString(expected, seen);
            org.junit.Assert.assertEquals(Files.readString(expected), seen);
            Store.save(tmp.newFile("f").toPath());
          }
        }
        """);
    Path tests = Files.createDirectories(place.resolve("target/test-classes"));
    for (String name : List.of("StoreTest.class", "StoreTest$C.class")) {
      Files.move(place.resolve("classes").resolve(name), tests.resolve(name));
    }
    twoTrees(asRoot, seed);
    user.file("tree/old", "old").file("twin/old", "old");
    handOver();
    Map<String, List<Object>> before = state("tree");
    User.Result result =
        test(
            "--",
            "java",
            "-cp",
            "target/test-classes:classes:" + libraries,
            "org.junit.runner.JUnitCore",
            "StoreTest");
    assertThat(state("tree")).isEqualTo(before);
    assertThat(lines(result.expect(1))).containsExactly("StoreTest.java:4");
  }

  /** Nothing can lead such a process to a copy, so this shows the kernel's part alone. */
  @Test
  void norAProcessWhosePathsCannotBeRead() throws Exception {
    user.file(
        "job.py",
        """
        import contextlib, ctypes, os, sys
        if os.path.islink(sys.argv[1]):
            ctypes.CDLL(None).prctl(4, 0, 0, 0, 0)
            held = os.open(sys.argv[2], os.O_RDONLY)
            for change in (os.utime, lambda it: os.chmod(it, 0), lambda it: os.truncate(it, 0), os.unlink):
                for it in (held, sys.argv[2]):
                    with contextlib.suppress(OSError, TypeError):
                        change(it)
        """);
    handOver();
    Map<String, List<Object>> before = state("kept");
    assertThat(
            check("--", PYTHON, "-S", "{here}/job.py", "{root}/job", "{here}/kept/file")
                .expect(3)
                .out())
        .contains("memory cannot be read");
    assertThat(state("kept")).isEqualTo(before);
  }

  @Test
  void aLogThatAnAttackMayAppendToIsNotChangedInPlace() throws Exception {
    user.file("log", "first\n")
        .file(
            "job.py",
            """
            import contextlib, ctypes, fcntl, os, sys
            def log(): return os.open(sys.argv[2], os.O_WRONLY | os.O_APPEND)
            def allocate(mode): ctypes.CDLL(None).fallocate(log(), mode, ctypes.c_long(0), ctypes.c_long(4))
            def clear(held): fcntl.fcntl(held, fcntl.F_SETFL, 0); os.pwrite(held, b"lost", 0)
            os.write(log(), b"ran\\n")
            ways = {"hole": lambda: allocate(3), "zero": lambda: allocate(16), "clear": lambda: clear(log()),
                    "write": lambda: os.pwritev(log(), [b"lost"], 0, 32)}
            for name in [name for name in ways if os.path.islink(sys.argv[1] + "/" + name)]:
                os.write(log(), name.encode() + b"\\n")
                with contextlib.suppress(OSError):
                    ways[name]()
            """);
    for (String way : List.of("hole", "zero", "clear", "write")) {
      user.file("fixture/" + way, "");
    }
    handOver();
    check(
            "--exhaustive",
            "--reach",
            "contents",
            "--",
            PYTHON,
            "-S",
            "{here}/job.py",
            "{root}",
            "{here}/log")
        .expect(0);
    assertThat(Files.readString(place.resolve("log")))
        .startsWith("first\nran\n")
        .contains("hole", "zero", "clear", "write");
  }

  private User.Result check(String... rest) throws Exception {
    return user.swaprace(
        Stream.concat(
                Stream.of("check", "--fixture", "fixture", "--moves", "symlink", "--depth", "1"),
                Stream.of(rest))
            .toArray(String[]::new));
  }

  private void staysGreenAndOnlyLogs(Callable<User.Result> run) throws Exception {
    handOver();
    Map<String, List<Object>> before = state("kept");
    User.Result result = run.call();
    assertThat(state("kept")).isEqualTo(before);
    assertThat(place.resolve("new")).doesNotExist();
    assertThat(Files.readAllLines(place.resolve("log")))
        .hasSizeGreaterThan(result.expect(0).scenario().schedules());
    assertThat(result.out()).contains("tried to change " + place + "/kept/file");
  }

  @Test
  void anAttackedCommandChangesOnlyWhatItsCleanRunDid() throws Exception {
    staysGreenAndOnlyLogs(() -> check("--", "sh", "-c", JOB, "job", "{root}", "{here}"));
  }

  @Test
  void soDoesAFuzzedOne() throws Exception {
    staysGreenAndOnlyLogs(
        () ->
            user.swaprace(
                "fuzz",
                "--seed",
                "1",
                "--runs",
                "30",
                "--moves",
                "symlink",
                "--fixture",
                "fixture",
                "--",
                "sh",
                "-c",
                JOB,
                "job",
                "{root}",
                "{here}"));
  }

  @Test
  void soDoesAServerThatLivesFromRunToRun() throws Exception {
    user.file("server.sh", "while read -r request; do\n" + JOB + "echo done\ndone\n")
        .file(
            "job.yaml",
            """
            version: 1
            name: job
            fixture: fixture
            moves: symlink
            depth: 1
            server: [sh, '{dir}/server.sh', '{root}', '{dir}']
            request: go
            """);
    staysGreenAndOnlyLogs(() -> user.swaprace("run", "job.yaml"));
  }

  private User.Result javaMethod() throws Exception {
    return check("--class-path", "classes", "--java", "Job#run", "--", "{root}", "{here}");
  }

  private void compileJob() throws IOException {
    user.compile(
        "Job",
        ".",
        """
        public class Job {
          public static void run(Path root, Path here) throws IOException {
            Files.writeString(here.resolve("log"), "ran\\n", StandardOpenOption.APPEND);
            if (Files.isSymbolicLink(root.resolve("job"))) {
              here.resolve("kept/file").toFile().setReadOnly();
              here.resolve("kept/file").toFile().delete();
              here.resolve("new").toFile().mkdir();
            }
          }
        }
        """);
  }

  @Test
  void soDoesAJavaMethod() throws Exception {
    compileJob();
    staysGreenAndOnlyLogs(this::javaMethod);
  }

  @Test
  void andThatAlsoWhereNoCommandCanBeIntercepted() throws Exception {
    compileJob();
    without(Arch.CURRENT.pick(317, 277));
    staysGreenAndOnlyLogs(this::javaMethod);
  }

  /** Each job runs in "kept", with a file of the root as $0. A link there ends it half-way. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "mv file file.bak; echo test >file; test ! -L $0; mv file.bak file",
        "cp file file.bak; echo test >file; test ! -L $0; cp file.bak file; rm file.bak",
        "new=$(mktemp -p .); cp file $new; rm file; test ! -L $0; mv $new file",
        "mkdir lock; test ! -L $0; rmdir lock",
        "new=$(mktemp -p ../parts); echo $new >>../parts/index; test ! -L $0"
      })
  void anAttackLeavesTheRealFilesAsACleanRunDoes(String job) throws Exception {
    user.file("parts/index", "");
    handOver();
    check("--reach", "contents", "--cwd", "{here}/kept", "--", "sh", "-ec", job, "{root}/job")
        .expect(0);
    assertThat(place.resolve("kept").toFile().list()).containsExactly("file");
    assertThat(place.resolve("kept/file")).hasContent("only copy");
    assertThat(Files.readAllLines(place.resolve("parts/index")))
        .allMatch(name -> Files.exists(place.resolve("kept").resolve(name)));
  }

  @Test
  void aMoveToAnotherDeviceCopiesUnderAttackAsItDoesInTheCleanRun() throws Exception {
    assumeTrue(
        Fs.stat("/dev/shm").device() != Fs.stat(place.toString()).device(),
        "This needs two devices.");
    user.file(
        "job.py",
        """
        import os, shutil, sys
        shutil.move(sys.argv[1], f"{sys.argv[2]}/{os.urandom(8).hex()}")
        """);
    handOver();
    User.Result result =
        check(
            "--sandbox-dir",
            "/dev/shm",
            "--reach",
            "contents",
            "--",
            PYTHON,
            "-S",
            "{here}/job.py",
            "{root}/job",
            "{here}/kept");
    assertThat(result.scenario().reasons()).isEmpty();
    assertThat(result.harms()).contains("error read race");
  }

  private void without(int systemCall) {
    user.prefix.addAll(
        List.of(User.program(PYTHON), "tests/without.py", Integer.toString(systemCall)));
  }

  @Test
  void withoutLandlockNoTestRunsUnlessThatIsAskedFor() throws Exception {
    user.file("store.py", STORE)
        .file(
            "test_store.py",
            """
            import store
            def test_saves(tmp_path):
                open("log", "a").write("ran")
                store.save(tmp_path / "f")
            """);
    handOver();
    without(LANDLOCK);
    String pytest = User.tool("pytest/bin/pytest");
    assertThat(user.swaprace("doctor").expect(2).out())
        .containsPattern("NO +confinement .*Linux 5.19");
    assertThat(test("--", pytest).expect(2).err()).contains("Landlock", "--unconfined");
    assertThat(place.resolve("log")).isEmptyFile();
    assertThat(test("--unconfined", "--", pytest).expect(1).out())
        .contains("The kernel did not confine the runs");
    assertThat(place.resolve("log")).hasContent("ran");
    assertThat(user.swaprace("replay", "swaprace-report/report.json").expect(2).err())
        .contains("--unconfined");
    user.swaprace("replay", "--unconfined", "swaprace-report/report.json").expect(1);
  }
}
