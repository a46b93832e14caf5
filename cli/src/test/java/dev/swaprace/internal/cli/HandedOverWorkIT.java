package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work on a thread or in a callback is raced together with the code that waits for it. */
@Tag("slow")
class HandedOverWorkIT {
  @TempDir Path place;
  private PythonProject project;

  @BeforeEach
  void layOut() throws Exception {
    project = new PythonProject(place);
  }

  private User.Result inPython(String code, String... functions) throws Exception {
    project
        .user
        .file("store.py", code)
        .file("test_store.py", PythonProject.tests("store", functions));
    return project.test("--follows-links", "**");
  }

  private User.Result inNode(String code, String... functions) throws Exception {
    project
        .user
        .file("store.js", "const fs = require('fs'), { O_NOFOLLOW } = fs.constants;\n" + code)
        .file(
            "store.test.js",
            """
            const fs = require("fs"), store = require("./store");
            for (const name of "%s".split(" ")) {
              require("node:test")(name, async () => {
                const path = fs.mkdtempSync(require("os").tmpdir() + "/t") + "/f";
                fs.writeFileSync(path, "old");
                await store[name](path);
              });
            }
            """
                .formatted(String.join(" ", functions)));
    return project.swaprace("test", "--moves", "symlink", "--", "node", "--test");
  }

  @Test
  void callersThatShareAThreadsWorkAreToldApart() throws Exception {
    User.Result result =
        inPython(
            """
            import os, stat
            from concurrent.futures import ThreadPoolExecutor
            def checked(path):
                seen = os.lstat(path)
                assert stat.S_ISREG(seen.st_mode)
                return os.open(path, os.O_WRONLY), seen
            def opened(path):
                return ThreadPoolExecutor().submit(checked, path).result()
            def careful(path):
                file, seen = opened(path)
                assert os.path.samestat(os.fstat(file), seen)
                os.write(file, b"new")
            def hasty(path):
                os.write(opened(path)[0], b"new")
            """,
            "careful",
            "hasty");

    assertThat(result.expect(1).errors()).map(Finding::flaw).containsOnly(Flaw.DEFEATED_GUARD);
  }

  @Test
  void aCheckOnAThreadGuardsTheUseOfTheFunctionThatWaitsForIt() throws Exception {
    User.Result result =
        inPython(
            """
            import os
            from concurrent.futures import ThreadPoolExecutor
            def read(path):
                return open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW)).read()
            def save(path):
                old = ThreadPoolExecutor().submit(read, path).result()
                open(path, "w").write(old)
            """,
            "save");

    assertThat(result.expect(1).errors()).map(Finding::flaw).containsOnly(Flaw.DEFEATED_GUARD);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for call in (store.export, store.save): call(path)",
        "store.export(path, store.on_a_thread)\n    store.save(path, store.on_a_thread)"
      })
  void anUnguardedCallHidesNoRaceOfTheNext(String calls) throws Exception {
    project
        .user
        .file(
            "store.py",
            """
            import os
            from concurrent.futures import ThreadPoolExecutor
            def at_once(work, path):
                return work(path)
            def on_a_thread(work, path):
                return ThreadPoolExecutor().submit(work, path).result()
            def write(path):
                open(path, "w").close()
            def export(path, run=at_once):
                run(write, path)
            def save(path, run=at_once):
                assert not run(os.path.islink, path)
                run(write, path)
            """)
        .file(
            "test_store.py",
            "import store\ndef test_both(tmp_path):\n    path = tmp_path / 'f'\n    " + calls);

    assertThat(project.test("--follows-links", "**").expect(1).errors())
        .map(Finding::flaw)
        .contains(Flaw.DEFEATED_GUARD);
  }

  @ParameterizedTest
  @ValueSource(strings = {"done", "done.catch(() => {})"})
  void anUnguardedWriteInAQueueHidesNoRaceOfTheNext(String next) throws Exception {
    project
        .user
        .file(
            "store.js",
            """
            const files = require("fs/promises");
            let queue = Promise.resolve();
            const later = (work) => { const done = queue.then(work); queue = %s; return done; };
            exports.write = (path) => later(() => files.writeFile(path, ""));
            exports.save = async (path) => {
              const seen = await later(() => files.lstat(path));
              if (!seen.isSymbolicLink()) await exports.write(path);
            };
            """
                .formatted(next))
        .file(
            "store.test.js",
            """
            const fs = require("fs"), store = require("./store");
            require("node:test")("both", async () => {
              const path = fs.mkdtempSync(require("os").tmpdir() + "/t") + "/f";
              await store.write(path);
              await store.save(path);
            });
            """);

    User.Result result =
        project.swaprace(
            "test", "--moves", "symlink", "--follows-links", "**", "--", "node", "--test");

    assertThat(result.expect(1).errors()).map(Finding::flaw).contains(Flaw.DEFEATED_GUARD);
  }

  /** Race two calls in a row, whose work {@code run} gives to another thread. */
  private User.Result inJava(String handOver, String first, String second) throws Exception {
    String source =
        """
        import java.nio.file.*;
        import java.util.concurrent.*;
        class Store {
          static final ExecutorService POOL = Executors.newFixedThreadPool(2);
          static <T> T run(Callable<T> work) throws Exception {
            FutureTask<T> task = new FutureTask<>(work);
            %s;
            return task.get();
          }
          static void peek(Path path) throws Exception {
            run(() -> Files.readString(path));
          }
          static void saveSafely(Path path) throws Exception {
            run(() -> Files.writeString(path, "", StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS));
          }
          static void peekIfPlain(Path path) throws Exception {
            if (!run(() -> Files.isSymbolicLink(path))) peek(path);
          }
        }
        public class StoreTest {
          @org.junit.Test public void both() throws Exception {
            Path path = Files.writeString(Files.createTempDirectory("app").resolve("f"), "old");
            Store.%s(path);
            Store.%s(path);
          }
        }
        """
            .formatted(handOver, first, second);
    return project.swaprace(
        Stream.concat(
                Stream.of("test", "--moves", "symlink", "--follows-links", "**", "--"),
                Stream.of(project.user.compileStoreTest(source)))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POOL.execute(task)",
        "new ForkJoinPool().submit(task)",
        "CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS).execute(task)"
      })
  void onTheJvmAnUnguardedCallHidesNoRaceOfTheNext(String handOver) throws Exception {
    assertThat(inJava(handOver, "peek", "peekIfPlain").expect(1).errors())
        .map(Finding::flaw)
        .contains(Flaw.DEFEATED_GUARD);
  }

  @Test
  void onTheJvmAGuardOfOneCallIsNoneOfTheNext() throws Exception {
    assertThat(inJava("new Thread(task).start()", "saveSafely", "peek").expect(0).out())
        .contains("Raced 2 of the 2 lines");
  }

  @Test
  void aFallbackAfterWorkWithNoLineOfTheTestIsAttacked() throws Exception {
    User.Result result =
        inNode(
            """
            const read = (path) => fs.readFileSync(path, { flag: O_NOFOLLOW });
            const later = (work) => new Promise((done) => setImmediate(() => done(work())));
            exports.load = async (path) => {
              const failed = await later(() => { try { read(path); } catch { return true; } });
              if (failed) fs.writeFileSync(path, "new");
            };
            """,
            "load");

    assertThat(result.expect(1).errors())
        .map(finding -> finding.site().label())
        .containsOnly("store.js:6");
  }

  @Test
  void callersThatChainOntoOnePromiseAreToldApart() throws Exception {
    User.Result result =
        inNode(
            """
            async function load(path) {
              await fs.promises.stat(require("path").dirname(path));
              return fs.promises.readFile(path, { flag: O_NOFOLLOW });
            }
            exports.get = (path) => load(path);
            exports.init = (path) => load(path).catch(() => fs.promises.writeFile(path, "new"));
            """,
            "get",
            "init");

    assertThat(result.expect(1).errors())
        .map(finding -> finding.site().label())
        .containsOnly("store.js:7");
  }
}
