package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A line that the tests reach is raced wherever they work, or else the run is not green. */
@Tag("slow")
class EveryLineIT {
  @TempDir Path place;
  private User user;

  @BeforeEach
  void moveIn() throws IOException {
    user = new User(place);
  }

  private User.Result test(List<String> options, String... command) throws Exception {
    if (User.ROOT) {
      User.run(place, Map.of(), "chown", "-R", "65534:65534", ".");
    }
    return user.swaprace(
        Stream.of(
                List.of("test", "--moves", "symlink", "--depth", "1"),
                options,
                List.of("--"),
                List.of(command))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  private User.Result pytest(String... options) throws Exception {
    return test(List.of(options), User.tool("pytest/bin/pytest"), "-q", "-p", "no:cacheprovider");
  }

  private User.Result junit(String source) throws Exception {
    return test(List.of(), user.compileStoreTest(source));
  }

  private static List<String> failing(User.Result result) {
    return result.errors().stream()
        .filter(finding -> finding.timing() == Timing.RACE)
        .map(finding -> finding.site().users().orElseThrow().label())
        .distinct()
        .toList();
  }

  private static Map<String, String> missed(User.Result result) {
    return result.scenario().coverage().suite().lines().stream()
        .filter(Suite.Reached::isMissed)
        .collect(Collectors.toMap(Suite.Reached::line, Suite.Reached::reason));
  }

  @Test
  void pytestIsAttackedWhereverItWorks(@TempDir Path shared) throws Exception {
    Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxrwx"));
    User.run(shared, Map.of(), "chmod", "+t", ".");
    user.environment.putAll(Map.of("HOME", place + "/home", "SHARED", shared.toString()));
    user.file("home/.config/other/secret-name", "")
        .file("tests/data/in.txt", "fixture")
        .file("top.txt", "top")
        .file("app/template.txt", "")
        .file("app/upload.txt", "")
        .file(
            "app/__init__.py",
            """
            import os, shutil, tempfile
            def in_build(p): os.path.islink(p) or open(p, "w").close()
            def in_fixture(p): os.path.islink(p) or open(p).read()
            def at_top(p): os.path.islink(p) or open(p, "a").close()
            def in_home(p): os.path.islink(p) or open(p, "w").close()
            def bare(p): os.path.islink(p) or open(p, "w").close()
            def beside(p): os.path.islink(p + ".lock") or open(p + ".lock", "w").close()
            def handed_back(p): os.path.islink(p) or open(p, "w").close()
            def fixed_name(p): os.path.islink(p) or open(p, "w").close()
            def once(d): os.path.lexists(d) or os.mkdir(d)
            def workspace(): return tempfile.mkdtemp()
            def resource(p=os.path.dirname(__file__) + "/template.txt"): open(os.path.realpath(p)).read()
            def system(p="/etc/passwd"): os.path.islink(p) or open(p).read()
            def upload(p=os.path.dirname(__file__) + "/upload.txt"): os.path.islink(p) or open(p).read()
            def private():
                d = tempfile.mkdtemp()
                os.path.islink(d + "/f") or open(d + "/f", "w").close()
                shutil.rmtree(d)
            SETTINGS = open("top.txt").read()
            def like_installed(d): os.path.islink(d) or open(d + "/METADATA").read()
            class Cache:
                def __init__(self): self.d = os.path.realpath(tempfile.mkdtemp())
                def put(self): os.path.islink(self.d + "/f") or open(self.d + "/f", "w").close()
            """)
        .file("conftest.py", "")
        .file(
            "tests/test_app.py",
            """
            import app, os, subprocess, tempfile
            def test_build():
                os.makedirs("build/work")
                subprocess.run(["touch", "build/work/by-the-test"])
                app.in_build("build/work/out")
            def test_fixture(): app.in_fixture("tests/data/in.txt")
            def test_like_installed():
                os.makedirs("scratch/site-packages")
                open("scratch/site-packages/METADATA", "w").close()
                app.like_installed("scratch/site-packages")
            def test_top(): app.at_top("top.txt")
            def test_home(): app.in_home(os.path.expanduser("~/.config/settings"))
            def test_bare():
                with tempfile.NamedTemporaryFile() as file: app.bare(file.name)
            def test_beside():
                with tempfile.NamedTemporaryFile() as file: app.beside(file.name)
            def test_handed_back():
                made = app.workspace()
                app.handed_back(made + "/note")
            def test_fixed_name():
                open(os.environ["SHARED"] + "/log", "w").close()
                app.fixed_name(os.environ["SHARED"] + "/log")
            def test_cache():
                cache = app.Cache()
                cache.put()
            def test_once(): app.once("cache")
            def test_own():
                app.resource()
                app.system()
                app.upload()
                app.private()
            """);
    User.Result result = pytest().expect(1);
    assertThat(failing(result))
        .as(result.out())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.of(2, 3, 4, 5, 6, 7, 8, 9, 14, 20, 23)
                .mapToObj(line -> "__init__.py:" + line)
                .toList());
    assertThat(result.scenario().reasons()).isEmpty();
    assertThat(result.scenario().coverage().suite().lines())
        .allMatch(Suite.Reached::isCovered)
        .extracting(Suite.Reached::line)
        .contains("app/__init__.py:10", "app/__init__.py:17", "app/__init__.py:19")
        .doesNotContain("app/__init__.py:12", "app/__init__.py:13");
    assertThat(place.resolve("tests/data/in.txt")).hasContent("fixture");
    assertThat(Trees.survey(place.toString(), 1000))
        .allSatisfy((name, stat) -> assertThat(stat.kind()).as(name).isNotEqualTo(Kind.LINK));
    assertThat(place.resolve("swaprace-report/report.json"))
        .content()
        .doesNotContain("secret-name");
  }

  @Test
  void whatTheGarbageCollectorClosesIsNoCallOfTheLineThatItInterrupts() throws Exception {
    user.file(
            "store.py",
            """
            import gc, os
            def safe(p): os.close(os.open(p, os.O_CREAT | os.O_EXCL))
            def busy(): gc.collect(0)
            """)
        .file(
            "test_store.py",
            """
            import gc, sqlite3, store
            gc.disable()
            def test_leaves_garbage(tmp_path):
                store.safe(tmp_path / "f")
                cycle = [sqlite3.connect(tmp_path / "db")]
                cycle.append(cycle)
                cycle[0].executescript("pragma journal_mode=wal; create table t (a)")
            def test_busy(): store.busy()
            """);
    assertThat(user.swaprace("test", "--", User.tool("pytest/bin/pytest"), "-q").expect(0).out())
        .contains("Raced 1 of the 1 line");
  }

  @Test
  void aLineThatWasNotRacedRulesOutGreenUntilItIsLeftOut() throws Exception {
    user.file(
            "store.py",
            """
            import atexit, os, threading
            def safe(p): os.close(os.open(p, os.O_RDONLY | os.O_NOFOLLOW))
            def write(p): open(p, "w").close()
            def at_exit(p): atexit.register(lambda: open(p, "w").close())
            def handed(p): atexit.register(os.unlink, p)
            def guarded(p):
                if not os.path.islink(p): safe(p)
            """)
        .file("other.py", "open('made-by-the-build', 'w').close()\n")
        .file(
            "test_store.py",
            """
            import pytest, store
            @pytest.fixture
            def file(tmp_path):
                (tmp_path / "f").write_text("")
                return tmp_path / "f"
            def test_safe(file): store.safe(file)
            def test_at_exit(file): store.at_exit(file)
            def test_handed(file): store.handed(file)
            def test_flaky(file):
                store.write(file)
                store.guarded(file)
                assert "SWAPRACE_TEST_SERVE" not in open("/proc/self/environ").read()
            """);
    String[] command = {
      "sh", "-c", "\"$0\"/python other.py && \"$0\"/pytest -q", User.tool("pytest/bin")
    };
    User.Result result = test(List.of(), command).expect(3);
    Map<String, String> missed = missed(result);
    assertThat(missed)
        .containsOnlyKeys("store.py:3", "store.py:4", "store.py:5", "store.py:7", "other.py:1");
    assertThat(missed.get("store.py:3")).contains("Make it pass alone");
    assertThat(missed.get("store.py:4")).contains("at the exit");
    assertThat(missed.get("store.py:5")).contains("at the exit");
    assertThat(missed.get("other.py:1")).contains("a step of the build");
    for (String file : List.of("report.sarif", "junit.xml")) {
      assertThat(place.resolve("swaprace-report/" + file))
          .content()
          .contains("Not raced: store.py:4");
    }

    List<String> excluded =
        missed.keySet().stream().flatMap(line -> Stream.of("--exclude", line)).toList();
    assertThat(test(excluded, command).expect(0).out())
        .contains("Raced 1 of the 6 lines", "the options leave out 5");
  }

  @Test
  void nodeIsRacedAsItLoadsAndAfterATestHasReturnedItsPromise() throws Exception {
    user.file("settings.txt", "")
        .file(
            "app.js",
            """
            const fs = require("fs");
            fs.closeSync(fs.openSync("settings.txt", fs.constants.O_NOFOLLOW));
            exports.save = async (path) => {
              await fs.promises.lstat(path);
              await fs.promises.writeFile(path, "");
            };
            """)
        .file(
            "app.test.js",
            """
            const fs = require("fs"), app = require("./app");
            require("node:test")("saves", () => {
              fs.mkdirSync(".tmp", { recursive: true });
              const path = fs.mkdtempSync(".tmp/t-") + "/note";
              fs.writeFileSync(path, "");
              return app.save(path);
            });
            """);
    ScenarioReport report =
        test(List.of("--fail-on", "error"), "node", "--test").expect(1).scenario();
    assertThat(report.coverage().suite().lines())
        .allMatch(Suite.Reached::isCovered)
        .extracting(Suite.Reached::line)
        .containsExactly("app.js:2", "app.js:4", "app.js:5");
    assertThat(report.findings())
        .flatMap(finding -> finding.example().schedule().actions())
        .extracting(move -> move.entry().text())
        .containsOnly("note");
  }

  @Test
  void theVerdictOnARootDoesNotDependOnHowTheTestIsLaidOut() throws Exception {
    user.file(
            "lock.py",
            """
            import os
            class Lock:
                def __init__(self, path): self.path = path
                def acquire(self): self.fd = os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY)
                def release(self):
                    if os.lstat(self.path).st_ino == os.fstat(self.fd).st_ino:
                        os.unlink(self.path)
            def clear(directory):
                if not os.path.islink(directory):
                    os.unlink(directory / "f")
            """)
        .file(
            "test_lock.py",
            """
            import lock
            def test_two_statements(tmp_path):
                held = lock.Lock(tmp_path / "a.lock")
                held.acquire()
                held.release()
            def test_a_guard_on_the_root(tmp_path):
                (tmp_path / "f").write_text("")
                lock.clear(tmp_path)
            """);
    assertThat(failing(pytest().expect(1))).containsExactly("lock.py:10");
  }

  @Test
  void aJvmIsAttackedWhereverItWorksAndItsExitIsNotPassedOver() throws Exception {
    user.file("target/test-classes/in.txt", "fixture");
    User.Result result =
        junit(
            """
            class Store {
              static void inBuild(Path p) throws IOException { if (!Files.isSymbolicLink(p)) Files.writeString(p, ""); }
              static void export(Path p, OutputStream out) throws IOException { if (!Files.isSymbolicLink(p)) out.write(Files.readAllBytes(p)); }
              static void bare(Path p) throws IOException { if (!Files.isSymbolicLink(p)) Files.writeString(p, ""); }
              static void child(Path p) throws Exception { new ProcessBuilder("sh", "-c", "[ -L \\"$0\\" ] || echo >> \\"$0\\"", p.toString()).start().waitFor(); }
              static void later(File file) { file.deleteOnExit(); }
              static void hook(File file) { Runtime.getRuntime().addShutdownHook(new Thread(() -> file.delete())); }
              static void own() throws IOException {
                File file = File.createTempFile("own", null);
                file.deleteOnExit();
              }
            }
            public class StoreTest {
              @org.junit.Rule public org.junit.rules.TemporaryFolder tmp = new org.junit.rules.TemporaryFolder();
              @org.junit.Test public void build() throws Exception { Store.inBuild(Files.createDirectories(Path.of("target/work")).resolve("log")); }
              @org.junit.Test public void fixture() throws Exception {
                try (OutputStream out = new FileOutputStream(tmp.newFile())) { Store.export(Path.of(getClass().getResource("in.txt").toURI()), out); }
              }
              @org.junit.Test public void bare() throws Exception {
                Path file = Files.createTempFile("bare", null);
                Store.bare(file);
                Files.delete(file);
              }
              @org.junit.Test public void child() throws Exception { Store.child(tmp.newFile("log").toPath()); }
              @org.junit.Test public void exit() throws Exception { Store.later(tmp.newFile("a")); Store.hook(tmp.newFile("b")); Store.own(); }
            }
            """);
    assertThat(failing(result.expect(1)))
        .containsExactlyInAnyOrder(
            "StoreTest.java:3", "StoreTest.java:4", "StoreTest.java:5", "StoreTest.java:6");
    Map<String, String> missed = missed(result);
    assertThat(missed).containsOnlyKeys("StoreTest.java:7", "StoreTest.java:8");
    assertThat(missed.get("StoreTest.java:7")).contains("deleteOnExit");
    assertThat(missed.get("StoreTest.java:8")).contains("at the exit");
  }
}
