package dev.swaprace.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Fs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A project's own tests become race tests, under pytest and Node. .ci/maven and .ci/gradle have the
 * JVM.
 */
@Tag("slow")
class ExistingTestsIT {
  private static final String STORE =
      """
      import os
      def save(path):
          if not os.path.islink(path):
              open(path, "w").close()
      def load(path):
          if not os.path.islink(path):
              open(path).read()
      def ask(path):
          return os.path.lexists(path)
      """;
  private static final String TESTS =
      """
      import os, time, pytest, store
      @pytest.fixture
      def file(tmp_path):
          (tmp_path / "f").write_text("old")
          return tmp_path / "f"
      """;

  @TempDir Path place;
  private User user;

  @BeforeEach
  void moveIn() throws IOException {
    user = new User(place);
  }

  private User.Result pytest(String... options) throws Exception {
    return user.finish(startPytest(options));
  }

  private Process startPytest(String... options) throws IOException {
    return user.start(
        Stream.of(
                List.of("test"),
                List.of(options),
                List.of("--", User.tool("pytest/bin/pytest"), "-q", "-p", "no:cacheprovider"))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  private static Suite suite(User.Result result) {
    return result.scenario().coverage().suite();
  }

  private static List<String> failing(User.Result result) {
    ScenarioReport scenario = result.scenario();
    return scenario.findings().stream()
        .filter(finding -> finding.fails(scenario.coverage().failOn()))
        .map(finding -> finding.site().label())
        .distinct()
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "pytest, pytest/bin/pytest, -n1, journal.py, 10, test_journal.py::test_appends, os.",
    "node, node-newest/bin/node, --test, journal.cjs, 7, journal.test.cjs > the journal > appends,"
        + " constants."
  })
  @Tag("bulk")
  void aSampleIsRedAtItsLineAndGreenOnceFixed(
      String sample,
      String runner,
      String flag,
      String source,
      int line,
      String test,
      String constants)
      throws Exception {
    User.run(
        place,
        Map.of(),
        "cp",
        "-r",
        User.installed("examples/existing-tests/" + sample) + "/.",
        ".");
    Files.setPosixFilePermissions(place, PosixFilePermissions.fromString("rwxrwxrwx"));
    User.Result red = user.swaprace("test", "--", User.tool(runner), flag).expect(1);
    assertThat(red.err()).contains("run many times");
    assertThat(failing(red)).containsExactly(source + ":" + line);
    assertThat(red.scenario().findings())
        .allMatch(finding -> finding.site().label().startsWith(source))
        .allMatch(finding -> finding.example().test().name().equals(test));
    String[] replay = red.out().replaceFirst("(?s).*?Replay +swaprace ([^\n]*).*", "$1").split(" ");
    assertThat(user.swaprace(replay).expect(1).out()).contains("Finding " + replay[2]);

    user.file(
        source,
        Files.readString(place.resolve(source))
            .replace("O_APPEND", "O_APPEND | " + constants + "O_NOFOLLOW"));
    assertThat(suite(user.swaprace("test", "--", User.tool(runner), flag).expect(0)).sites())
        .hasSizeGreaterThan(1)
        .allMatch(site -> site.state() == Suite.State.RACED);
  }

  @Test
  void whatCannotBeRacedIsNamedWithItsReason() throws Exception {
    user.file("store.py", STORE)
        .file("notes.txt", "")
        .file(
            "test_store.py",
            TESTS
                + """
                def test_flaky(file):
                    store.save(file)
                    assert "SWAPRACE_TEST_SERVE" not in open("/proc/self/environ").read()
                def test_writes_to_a_fifo(file):
                    store.load(file)
                    os.close(os.open("fifo", os.O_RDWR))
                def test_elsewhere():
                    store.ask("notes.txt")
                """);
    User.run(place, Map.of(), "mkfifo", "-m", "666", "fifo");
    User.Result result = pytest().expect(3);
    assertThat(result.out())
        .contains(
            "Not every line was raced",
            "store.py:4, reached by test_store.py::test_flaky. Its test is set aside. It is flaky",
            "test_writes_to_a_fifo. Its test is set aside. It changes " + place + "/fifo")
        .doesNotContain("store.py:9");
  }

  @Test
  void whatAnAttackLeadsToStaysOutOfTheProjectAndOffTheMachine(@TempDir Path elsewhere)
      throws Exception {
    Files.setPosixFilePermissions(elsewhere, PosixFilePermissions.fromString("rwxrwxrwx"));
    user.environment.put("ELSEWHERE", elsewhere.toString());
    user.file("notes.txt", "")
        .file(
            "store.py",
            """
            import contextlib, os
            def ask(path):
                if os.path.islink(path):
                    with contextlib.suppress(OSError):
                        os.unlink("notes.txt")
                    os.mkdir(os.environ["ELSEWHERE"] + "/quarantine")
            """)
        .file("test_store.py", TESTS + "def test_asks(file):\n    store.ask(file)\n");
    assertThat(pytest().expect(0).out()).contains("tried to change " + place + "/notes.txt");
    assertThat(place.resolve("notes.txt")).exists();
    assertThat(elsewhere).isEmptyDirectory();
  }

  @Test
  void aCheckInOneCallGuardsTheUseInTheNext() throws Exception {
    user.file(
            "store.py",
            """
            import os
            class Log:
                def __init__(self, path):
                    self.path = refuse_link(path)
                def clear(self):
                    open(self.path, "w").close()
            def refuse_link(path):
                if os.path.islink(path):
                    raise OSError("a link")
                return path
            def read(path):
                return open(path).read()
            def follow(path):
                open(path, "w").close()
            """)
        .file(
            "test_store.py",
            TESTS
                + """
                def test_object(file):
                    log = store.Log(file)
                    log.clear()
                def test_functions(file):
                    store.refuse_link(file)
                    store.read(file)
                    store.follow(file)
                """);
    User.Result result = pytest("--follows-links", "store.py").expect(1);
    assertThat(failing(result)).containsExactlyInAnyOrder("store.py:6", "store.py:12");
    assertThat(result.harms()).contains("error overwrite planted");
  }

  @Test
  void anEpisodeGoesOnPastTheTestsLookAtWhatItChecked() throws Exception {
    user.file(
            "store.py",
            """
            import os
            def each(directory):
                for name in os.listdir(directory):
                    if not os.path.islink(directory / name):
                        yield name
                        open(directory / name, "w").close()
            class Store:
                def __init__(self, directory):
                    self.directory = os.path.realpath(directory)
                def follow(self, name):
                    open(f"{self.directory}/{name}", "w").close()
            def ask(path):
                assert not os.path.islink(path)
            def clear(path):
                open(path, "w").close()
            def read(path):
                open(path).read()
            """)
        .file(
            "test_store.py",
            TESTS
                + """
                def test_generator(file):
                    for name in store.each(file.parent):
                        assert file.read_text() == "old"
                def test_own_check(file):
                    kept = store.Store(file.parent)
                    assert not file.is_symlink()
                    kept.follow("f")
                def test_listing(file):
                    store.ask(file)
                    os.listdir(file.parent)
                    store.clear(file)
                def test_rewriting(file):
                    store.ask(file)
                    file.write_text("new")
                    store.read(file)
                """);
    User.Result result = pytest("--follows-links", "store.py").expect(1);
    assertThat(failing(result)).containsExactlyInAnyOrder("store.py:6", "store.py:15");
    assertThat(String.join("", result.scenario().notes()))
        .contains("them: the check at store.py:13 and the use at store.py:17.");
  }

  @Test
  void workInATaskOrAnotherProcessIsWhoseLineGaveIt() throws Exception {
    user.file(
            "store.py",
            """
            import asyncio, os
            async def save(path):
                if not os.path.islink(path):
                    await asyncio.gather(asyncio.to_thread(path.write_text, "new"))
            def empty(path, pool):
                if not os.path.islink(path):
                    pool.submit(os.truncate, path, 0).result()
            async def give_up():
                asyncio.create_task(asyncio.sleep(9)).cancel()
            """)
        .file(
            "tool.py",
            """
            import atexit, os, sys
            if not os.path.islink(sys.argv[1]):
                atexit.register(os.truncate, sys.argv[1], 0)
            """)
        .file(
            "test_store.py",
            TESTS
                + """
                import asyncio, gc, subprocess, sys
                from concurrent.futures import ProcessPoolExecutor
                def test_saves(file):
                    asyncio.run(store.save(file))
                def test_empties(file):
                    with ProcessPoolExecutor(1) as pool:
                        pool.submit(int).result()
                        store.empty(file, pool)
                def test_gives_up(recwarn):
                    asyncio.run(store.give_up())
                    gc.collect()
                    assert not recwarn.list
                def test_tool(file):
                    subprocess.run([sys.executable, "tool.py", file], check=True)
                """);
    User.Result result = pytest("--follows-links", "**").expect(1);
    assertThat(failing(result)).containsExactlyInAnyOrder("store.py:4", "store.py:7");
    assertThat(result.out()).contains("4 passed", "a call that follows tool.py:2 can be led out");
  }

  @Test
  void workOnAThreadIsWhoseLineGaveIt() throws Exception {
    user.file(
            "store.py",
            """
            import asyncio, os, worker
            async def save(path):
                if not await asyncio.to_thread(os.path.islink, path):
                    await asyncio.to_thread(path.write_text, "new")
            def empty(path):
                if not os.path.islink(path):
                    worker.do(os.truncate, path, 0)
            def ask(path):
                assert not os.path.islink(path)
            """)
        .file(
            "site-packages/worker.py",
            """
            import threading
            def do(work, *args):
                thread = threading.Thread(target=work, args=args)
                thread.start()
                thread.join()
            """)
        .file(
            "test_store.py",
            TESTS
                + """
                import asyncio, worker
                from concurrent.futures import ThreadPoolExecutor
                def test_saves(file):
                    asyncio.run(store.save(file))
                def test_empties(file):
                    store.empty(file)
                def test_asks(file):
                    store.ask(file)
                    ThreadPoolExecutor().submit(file.write_text, "new").result()
                def test_strays(file):
                    worker.do(os.stat, file)
                """);
    user.environment.put("PYTHONPATH", place + "/site-packages");
    User.Result result = pytest("--exclude", "stor.py").expect(1);
    assertThat(failing(result)).containsExactly("store.py:4");
    assertThat(result.out() + result.scenario().notes())
        .contains(
            "a call that follows store.py:6 can be led out",
            "in 1 test such as test_store.py::test_strays",
            "matches no line and no test: stor.py");
  }

  @Test
  @Tag("bulk")
  void aLibrarysLaterCallsAreWhoseLineAskedForThem() throws Exception {
    user.file(
            "node_modules/later/index.js",
            """
            const fs = require("fs");
            const careful = (path) => fs.lstatSync(path).isFile() && fs.writeFileSync(path, "");
            exports.soon = (path) => new Promise((done) => setImmediate(() => done(careful(path))));
            exports.next = async function next(path) {
              await 0;
              if (!(await fs.promises.lstat(path)).isFile()) return;
              fs.writeFileSync(path, "");
            };
            const wrap = (f) => Object.defineProperty((path) => f(path), "name", { value: f.name });
            const look = wrap(function look(path) { return fs.promises.lstat(path); });
            exports.now = wrap(async function now(path) {
              if (!(await look(path)).isFile()) return;
              await fs.promises.writeFile(path, "");
            });
            exports.hook = (path) => () => { careful(path); };
            """)
        .file(
            "store.js",
            """
            const fs = require("fs"), later = require("later");
            exports.soon = (path) => later.soon(path);
            exports.now = (path) => later.now(path);
            exports.ask = async (path) => { fs.lstatSync(path); };
            """)
        .file(
            "store.test.js",
            """
            const test = require("node:test"), fs = require("fs");
            const later = require("later"), store = require("./store");
            function file() {
              const path = fs.mkdtempSync(require("os").tmpdir() + "/t") + "/f";
              fs.writeFileSync(path, "old");
              return path;
            }
            test("soon", async () => { await store.soon(file()); });
            test("now", async () => { await store.now(file()); });
            test("own", async (t) => {
              const path = file();
              t.after(later.hook(path));
              await store.ask(path);
              await later.soon(path);
              await store.ask(path);
              await later.next(path);
              await store.ask(path);
            });
            """);
    ScenarioReport report = user.swaprace("test", "--", "node", "--test").expect(1).scenario();
    assertThat(report.reasons()).isEmpty();
    assertThat(report.findings())
        .extracting(finding -> finding.site().users().orElseThrow().label())
        .containsOnly("store.js:2", "store.js:3");
  }

  @Test
  void aSuiteThatFailsByItselfIsInconclusive() throws Exception {
    user.file("store.py", STORE)
        .file(
            "test_store.py",
            TESTS
                + """
                def test_asks(file):
                    store.ask(file)
                def test_fails():
                    assert False
                """);
    assertThat(pytest().expect(3).out()).contains("The suite fails by itself", "test_fails");
  }

  @Test
  @Tag("bulk")
  void optionsNarrowTheRun() throws Exception {
    user.file("store.py", STORE)
        .file("other.py", STORE)
        .file(".gitignore", "*.txt\nswaprace-report\n")
        .file(
            "test_store.py",
            TESTS
                + """
                import other
                def test_saves(file):
                    store.save(file)
                def test_loads(file):
                    other.load(file)
                """);
    User.run(
        place,
        Map.of(),
        "sh",
        "-c",
        "git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm a");
    user.file(".gitconfig", "[safe]\ndirectory = *\n");
    assertThat(pytest("--since", "HEAD").expect(3).out()).contains("--allow-unchanged");
    user.file("other.py", STORE + "\n");
    assertThat(failing(pytest("--since", "HEAD").expect(1))).containsExactly("other.py:7");
    User.Result included = pytest("--include", "store.py").expect(1);
    assertThat(failing(included)).containsExactly("store.py:4");
    user.file(
        "accepted.txt",
        included.scenario().findings().stream()
            .map(finding -> finding.id() + " known\n")
            .collect(joining("", "version 1\n", "")));
    assertThat(pytest("--exclude", "other.py", "--accepted", "accepted.txt").expect(0).out())
        .contains("accepted");

    for (String shard : List.of("1", "2")) {
      pytest("--shard", shard + "/2", "--jobs", "2", "--out", "shard" + shard);
    }
    User.Result merged =
        user.swaprace(
                "report", "--out", "swaprace-report", "shard1/report.json", "shard2/report.json")
            .expect(1);
    assertThat(failing(merged)).containsExactlyInAnyOrder("store.py:4", "other.py:7");
    assertThat(merged.scenario().reasons()).isEmpty();
    assertThat(suite(merged).sites())
        .hasSize(4)
        .allMatch(site -> site.state() == Suite.State.RACED);
  }

  @Test
  void aKilledRunLeavesTheProjectAloneAndTheNextOneClearsUp(@TempDir Path sandboxes)
      throws Exception {
    Files.setPosixFilePermissions(sandboxes, PosixFilePermissions.fromString("rwxrwxrwx"));
    user.file(
            "store.py",
            """
            import os, time
            def ask(path):
                if os.path.islink(path):
                    with open(os.environ["TMPDIR"] + "/waiting", "w") as out:
                        out.write(f"{os.getpid()} {os.path.realpath(path)}")
                    time.sleep(300)
            """)
        .file("test_store.py", TESTS + "def test_asks(file):\n    store.ask(file)\n")
        .file("out.txt", "")
        .file("err.txt", "");

    Set<String> before = Trees.survey(place.toString(), 100).keySet();
    String[] options = {
      "--sandbox-dir",
      sandboxes.toString(),
      "--out",
      sandboxes + "/out",
      "--timeout",
      "5m",
      "--budget",
      "5m"
    };
    Process killed = startPytest(options);
    Path waiting =
        Awaitility.await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () ->
                    Fs.names(sandboxes.toString()).stream()
                        .map(name -> sandboxes.resolve(name + "/0/tmp/waiting"))
                        .filter(file -> file.toFile().length() > 0)
                        .findFirst(),
                Optional::isPresent)
            .orElseThrow();
    killed.destroyForcibly().waitFor();
    String[] seen = Files.readString(waiting).split(" ");
    assertThat(seen[1]).startsWith(sandboxes + "/");
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> !new File("/proc/" + seen[0] + "/cwd").exists());
    assertThat(Trees.survey(place.toString(), 100).keySet()).isEqualTo(before);

    options[options.length - 1] = "1ms";
    assertThat(pytest(options).expect(3).out()).contains("The budget ended");
    assertThat(Trees.survey(place.toString(), 100).keySet()).isEqualTo(before);
    assertThat(sandboxes.toFile().list()).containsExactly("out");
  }
}
