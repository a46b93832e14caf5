package dev.swaprace.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.swaprace.internal.targets.runner.RunnerPlugins;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A Node that serves one run after another gives the verdict that fresh ones would. */
@Tag("slow")
class LivingRunnersIT {
  @TempDir Path place;

  private static User.Result underMocha(User user, String... options) throws Exception {
    user.environment.put("PATH", User.pathWith("runners/node_modules/.bin"));
    return user.swaprace(("test " + String.join(" ", options) + " -- mocha").split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | fs.readFileSync("own")
          true  | setInterval(() => process.exit(9), 1)
          true  | const cat = require("child_process").spawn("cat"); cat.unref()
          false | require("net").createServer().listen(0).unref()
          false | require("timed")
          false | fs.openSync("own")
          false | fs.readFile("own", () => {})
          false | process.chdir("node_modules")
          false | process.env.NAME = "value"
          false | process.umask(0o707)
          false | globalThis.Date = class {}
          false | fs.promises.lstat = async () => {}
          """)
  void aProcessIsUsedAgainOnlyIfARunLeavesNothingInIt(boolean again, String work) throws Exception {
    RunnerPlugins.loaded(new HashMap<>(), place.toString());
    new User(place)
        .file("node_modules/timed.js", "setTimeout(() => {}, 60000);")
        .file(
            "own",
            """
            const fs = require("node:fs");
            const isReusable = require("./swaprace-reuse.cjs").watch(/a runner/);
            %s;
            process.exit(isReusable() === %s ? 0 : 1);
            """
                .formatted(work, again));
    Process node =
        new ProcessBuilder(User.tool("node-newest/bin/node"), "own")
            .directory(place.toFile())
            .start();
    assertThat(node.waitFor()).isZero();
  }

  /** Node 20 has other hooks for its loader than the newest. */
  @ParameterizedTest
  @CsvSource({"true, mjs", "true, cjs", "false, mjs"})
  void oneNodeRunsATestOfItsOwnRunnerAgainWithNewModulesAndHooks(boolean newest, String kind)
      throws Exception {
    RunnerPlugins.loaded(new HashMap<>(), place.toString());
    new User(place)
        .file("wanted-test", "{}")
        .file("log", "")
        .file("state.cjs", "exports.seen = [];")
        .file("state.mjs", "export const seen = [];")
        .file(
            "test." + kind,
            (kind.equals("cjs")
                    ? "const fs = require('fs'), t = require('node:test'), { seen } ="
                        + " require('./state.cjs');"
                    : "import fs from 'fs'; import t from 'node:test'; import { seen } from"
                        + " './state.mjs';")
                + """
                t.beforeEach(({ name }) => { seen.push(`before ${name}`); });
                t.after(() => fs.appendFileSync("log", `${process.pid} ${seen}\\n`));
                t.test("other", () => { seen.push("other"); });
                t.describe("suite", () => { t.it("wanted", () => { seen.push("wanted"); }); });
                """);
    long server =
        serve(
            "test." + kind,
            nCopies(3, new Asked("\"test." + kind + " > suite > wanted\"", "wanted")),
            newest ? User.tool("node-newest/bin/node") : "node",
            "swaprace-serve.cjs",
            "node",
            place.resolve("test." + kind).toString());

    assertThat(Files.readAllLines(place.resolve("log")))
        .containsOnly(server + " before wanted,wanted");
  }

  /** Hold a request, and how the line ends that its test adds to the log. */
  private record Asked(String request, String logged) {}

  /** Make some requests of a new server, and give its process id. */
  private long serve(String file, List<Asked> requests, String... command) throws Exception {
    ProcessBuilder server = new ProcessBuilder(command).directory(place.toFile());
    server.environment().put("SWAPRACE_TEST_SERVE", place.resolve(file).toString());
    server.environment().put("SWAPRACE_TEST_SCRATCH", place.toString());
    Process node = server.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();

    try (Writer input = node.outputWriter(UTF_8)) {
      for (Asked asked : requests) {
        int before = Files.readAllLines(place.resolve("log")).size();
        // A server drops a request that comes while it is still at work.
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () -> {
                  input.append(asked.request()).append('\n').flush();
                  return Files.readAllLines(place.resolve("log")).stream()
                      .skip(before)
                      .anyMatch(line -> line.endsWith(asked.logged()));
                });
      }
    }
    assertThat(node.waitFor()).isZero();
    return node.pid();
  }

  @ParameterizedTest
  @Tag("bulk")
  @CsvSource({
    "mocha, cjs, const", "mocha, cjs, global", "mocha, mjs, const",
    "node --test, mjs, const", "node --test, mjs, global", "node --test, cjs, global",
    "vitest --globals, mjs, const", "vitest --globals, mjs, global", "jest, cjs, global"
  })
  void whatARunRemembersHidesNoRace(String command, String kind, String memory) throws Exception {
    boolean common = kind.equals("cjs");
    String head = common ? "const fs = require('node:fs');\n" : "import fs from 'node:fs';\n";
    User user =
        new User(place)
            .file(
                "store." + kind,
                head
                    + """
                    const seen = %s new Set();
                    %s save = (directory, name) => {
                      if (seen.has(name)) return;
                      seen.add(name);
                      if (fs.lstatSync(`${directory}/${name}`).isSymbolicLink()) throw new Error("a link");
                      fs.writeFileSync(`${directory}/${name}`, "new");
                    };
                    """
                        .formatted(
                            memory.equals("global") ? "globalThis.seen ??=" : "",
                            common ? "exports." : "export const"))
            .file(
                "test/store.test." + kind,
                head
                    + (!command.startsWith("node")
                        ? ""
                        : common
                            ? "const { it } = require('node:test');"
                            : "import it from 'node:test';")
                    + (common
                        ? "const { save } = require('../store.cjs');"
                        : "import { save } from '../store.mjs';")
                    + """

                    it("saves", () => {
                      const directory = fs.mkdtempSync(`${process.env.TMPDIR}/t-`);
                      fs.writeFileSync(`${directory}/a`, "");
                      save(directory, "a");
                    });
                    """)
            .file("package.json", "{}");
    user.environment.put("PATH", User.pathWith("node-newest/bin", "runners/node_modules/.bin"));
    assertThat(user.swaprace(("test --fail-fast -- " + command).split(" ")).expect(1).out())
        .contains("checks for a link at store." + kind + ":6, and follows one at line 7");
  }

  /** Some environments share their globals among files, and jest's handlers with them. */
  @Test
  void eachTestOfJestIsHeardOnce() throws Exception {
    String test =
        """
        it("drops", () => {
          require("node:fs").writeFileSync("old.log", "");
          require("../store.cjs").drop("old.log");
        });
        """;
    User user =
        new User(place)
            .file("package.json", "{\"jest\": {\"testEnvironment\": \"./shared.cjs\"}}")
            .file(
                "shared.cjs",
                """
                const HANDLERS = Symbol.for("EVENT_HANDLERS");
                module.exports = class extends require("%s").default {
                  async setup() { this.global[HANDLERS] = globalThis[HANDLERS]; }
                  async teardown() { globalThis[HANDLERS] = this.global[HANDLERS]; }
                };
                """
                    .formatted(User.tool("runners/node_modules/jest-environment-node")))
            .file("store.cjs", "exports.drop = (path) => require('node:fs').unlinkSync(path);")
            .file("test/a.test.cjs", test)
            .file("test/b.test.cjs", test);
    user.environment.put("PATH", User.pathWith("runners/node_modules/.bin"));

    assertThat(user.swaprace("test", "--", "jest", "-i").expect(0).out())
        .contains("that 2 tests reached");
  }

  @Test
  @Tag("bulk")
  void anAssertionThatFailsInsideAPromiseCostsNoTimeOut() throws Exception {
    User user =
        new User(place)
            .file(
                "lib/index.cjs",
                """
                const fs = require("node:fs");
                exports.drop = (path, then) => { fs.rmSync(path, { recursive: true }); Promise.resolve().then(then); };
                """)
            .file(
                "test/drop.cjs",
                """
                const fs = require("node:fs");
                it("drops", function (done) {
                  this.timeout(0);
                  const directory = fs.mkdtempSync(`${process.env.TMPDIR}/t-`);
                  fs.mkdirSync(`${directory}/d`);
                  require("../lib/index.cjs").drop(`${directory}/d`, () => {
                    require("node:assert").deepEqual(fs.readdirSync(directory), []);
                    done();
                  });
                });
                """);
    User.Result red = underMocha(user, "--timeout", "10m", "--budget", "1m").expect(1);
    assertThat(red.scenario().reasons()).isEmpty();
    assertThat(red.out()).contains("Edit    lib/index.cjs:2", "function remove(path)");
  }

  /**
   * No call of the hook or of the test has a line of theirs, so alone the two are counted in one
   * row.
   */
  @Test
  void aTestsWorkIsFoundAgainBehindThatOfItsHook() throws Exception {
    User user =
        new User(place)
            .file(
                "lib/index.cjs",
                """
                const fs = require("node:fs");
                const later = (work) => fs.close(fs.openSync("/dev/null"), work);
                exports.make = (path, then) => later(() => fs.mkdir(path, then));
                exports.drop = (path, then) => later(() => fs.rmdir(path, then));
                """)
            .file(
                "test/drop.cjs",
                """
                const fs = require("node:fs");
                const lib = require("../lib/index.cjs");
                describe("a directory", () => {
                  const top = fs.mkdtempSync(`${process.env.TMPDIR}/t-`);
                  before((done) => lib.make(`${top}/d`, done));
                  it("is dropped", (done) => { fs.readdirSync(top); lib.drop(`${top}/d`, done); });
                });
                """);

    assertThat(underMocha(user, "--moves", "symlink").expect(0).out())
        .contains("Raced 2 of the 2 lines");
  }

  @Test
  void aHandlerOfTheExitIsRacedAndAHookMayBeLoadedFirst() throws Exception {
    User user =
        new User(place)
            .file(
                "lock.cjs",
                """
                const fs = require("node:fs");
                exports.lock = (path) => {
                  fs.mkdirSync(path);
                  process.on("exit", () => fs.rmdirSync(path));
                };
                """)
            .file(
                "test/setup.cjs",
                "require('node:test').beforeEach(() => { globalThis.name = 'd'; });")
            .file(
                "lock.test.cjs",
                """
                const top = require("node:fs").mkdtempSync(`${process.env.TMPDIR}/t-`);
                require("node:test")("locks", () => require("./lock.cjs").lock(`${top}/${name}`));
                """);

    String command = "test --moves symlink -- node --require ./test/setup.cjs lock.test.cjs";

    assertThat(user.swaprace(command.split(" ")).expect(0).out())
        .contains("Raced 2 of the 2 lines");
  }

  /** ts-node and Babel teach only require to load their files. */
  @Test
  void oneMochaTurnsToOtherFilesAlthoughTheyCannotBeImported() throws Exception {
    RunnerPlugins.loaded(new HashMap<>(), place.toString());
    String test = "it('logs', () => require('fs').appendFileSync('log', `${process.pid} %s\\n`));";
    new User(place)
        .file("wanted-test", "{}")
        .file("log", "")
        .file("register.cjs", "require.extensions['.own'] = require.extensions['.js'];")
        .file("a.own", test.formatted("a"))
        .file("b.own", test.formatted("b"));
    Path first = place.resolve("a.own");
    Path second = place.resolve("b.own");

    long server =
        serve(
            "a.own",
            List.of(
                new Asked("\"a.own > logs\"", "a"),
                new Asked("\"a.own > logs\"", "a"),
                new Asked("[\"" + second + "\", \"b.own > logs\"]", "b")),
            "node",
            "--require=./swaprace-mocha.cjs",
            User.tool("runners/node_modules/.bin/mocha"),
            "--require=./register.cjs",
            "*.own",
            "--swaprace-unneeded=[\"" + first + "\", \"" + second + "\"]");

    assertThat(Files.readAllLines(place.resolve("log"))).containsOnly(server + " a", server + " b");
  }

  /** There are more files than runners are kept, and such a runner reads a library only once. */
  @ParameterizedTest
  @Tag("bulk")
  @ValueSource(strings = {"mocha", "jest", "vitest --globals"})
  void aRunnerThatTurnsToAnotherFileStillDependsOnAllThatItHasLoaded(String runner)
      throws Exception {
    User user = new User(place).file("package.json", "{}");
    user.file("node_modules/flags/index.js", "exports.safe = require('fs').constants.O_NOFOLLOW;");
    int files = 10;
    for (int number = 0; number < files; number++) {
      user.file(
              "store" + number + ".cjs",
              """
              const fs = require("fs");
              exports.save = (path) => {
                if (fs.lstatSync(path).isSymbolicLink()) return;
                fs.writeFileSync(path, "new", { flag: fs.constants.O_WRONLY | require("flags").safe });
              };
              """)
          .file(
              "test/store" + number + ".test.js",
              """
              it("saves", () => {
                const path = `${require("fs").mkdtempSync(`${process.env.TMPDIR}/t-`)}/a`;
                require("fs").writeFileSync(path, "");
                require("../store%d.cjs").save(path);
              });
              """
                  .formatted(number));
    }
    user.environment.put("PATH", User.pathWith("node-newest/bin", "runners/node_modules/.bin"));
    String[] command = ("test --jobs 1 --moves symlink -- " + runner).split(" ");

    assertThat(user.swaprace(command).expect(0).out()).contains("Raced 20 of the 20 lines");
    user.file("node_modules/flags/index.js", "exports.safe = 0;");
    assertThat(user.swaprace(command).expect(1).errors()).hasSize(files);
  }

  @Test
  void aTestGetsWhatAnotherFileSetsUp() throws Exception {
    User user =
        new User(place)
            .file(
                "store.cjs",
                """
                const fs = require("node:fs");
                exports.load = (path) => fs.lstatSync(path).isFile() && fs.readFileSync(path);
                """)
            .file("test/first.cjs", "globalThis.expect = require('assert'); it('is', () => {});")
            .file(
                "test/load.cjs",
                """
                const fs = require("node:fs");
                it("loads", () => {
                  const file = `${fs.mkdtempSync(`${process.env.TMPDIR}/t-`)}/a`;
                  fs.writeFileSync(file, "old");
                  expect(require("../store.cjs").load(file));
                });
                """);

    assertThat(underMocha(user, "--moves", "symlink").expect(1).out())
        .contains("a guard is defeated");
  }

  /** Mocha starts the next test from inside the callback that ends one. */
  @Test
  void workAfterAnAwaitIsNotPutDownToAnEarlierTestsHook() throws Exception {
    User user =
        new User(place)
            .file(
                "store.cjs",
                """
                const fs = require("node:fs");
                exports.look = (path, then) => fs.stat(path, () => then());
                exports.save = async (path) => {
                  await fs.promises.stat(path).catch(() => {});
                  await fs.promises.writeFile(path, "", { flag: "wx" });
                };
                """)
            .file(
                "test/store.cjs",
                """
                const fs = require("node:fs");
                const store = require("../store.cjs");
                const top = () => fs.mkdtempSync(`${process.env.TMPDIR}/t-`);
                describe("first", () => {
                  afterEach((done) => { store.look(top(), done); });
                  it("waits", () => {});
                });
                describe("second", () => {
                  it(`saves in ${process.env.TMPDIR}`, (done) => {
                    store.save(`${top()}/a`).then(done);
                  });
                });
                """);

    assertThat(underMocha(user, "--moves", "symlink").expect(0).out())
        .contains("Raced 1 of the 1 line");
  }

  @Test
  void aTestsWholePathAndAWalkFromTheTopLeaveTheRootAsItIs() throws Exception {
    User user =
        new User(place)
            .file(
                "store.cjs",
                """
                const fs = require("node:fs");
                const { dirname } = require("node:path");
                const list = (path) =>
                  path === "/" || (list(dirname(path)) && (path === process.env.TMPDIR || fs.readdirSync(path)));
                exports.load = (path) => list(dirname(path)) && fs.readFileSync(path);
                """)
            .file(
                "test/load.cjs",
                """
                const fs = require("node:fs");
                it("loads", () => {
                  const directory = `${process.env.TMPDIR}/app/${crypto.randomUUID()}`;
                  fs.mkdirSync(directory, { recursive: true });
                  fs.writeFileSync(`${directory}/a`, "old");
                  require("../store.cjs").load(`${directory}/a`);
                });
                """);

    assertThat(underMocha(user, "--follows-links", "**").expect(0).out())
        .contains("Raced 2 of the 2 lines");
  }

  @Test
  void aTestWhoseSetUpWorksOnlyOnceInAProcessGetsNewOnes() throws Exception {
    User user =
        new User(place)
            .file("store.cjs", "exports.drop = (path) => require('node:fs').unlinkSync(path);")
            .file(
                "test/drop.cjs",
                """
                const fs = require("node:fs");
                it("drops", () => {
                  if (globalThis.isTaken) throw new Error("taken");
                  globalThis.isTaken = true;
                  const directory = fs.mkdtempSync(`${process.env.TMPDIR}/t-`);
                  fs.writeFileSync(`${directory}/a`, "");
                  require("../store.cjs").drop(`${directory}/a`);
                });
                """);

    assertThat(underMocha(user, "--moves", "symlink").expect(0).out())
        .contains("Raced 1 of the 1 line");
  }
}
