package dev.swaprace.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.EntryName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The command races tests under each runner, as people start it. */
@Tag("slow")
class RunnersIT {
  @TempDir Path place;
  private User user;

  @BeforeEach
  void moveIn() throws IOException {
    user = new User(place);
    user.environment.putAll(
        Map.of(
            "PATH",
            User.pathWith("node-newest/bin", "runners/node_modules/.bin", "go/bin", "bats/bin"),
            "CGO_ENABLED",
            "0",
            "NO_COLOR",
            "1",
            "npm_config_update_notifier",
            "false"));
  }

  private void example(String name) throws Exception {
    String from = User.installed("examples/existing-tests/" + name) + "/.";
    User.run(place, Map.of(), "sh", "-ec", "cp -r \"$0\" . && chmod -R a+rwX .", from);
    if (name.equals("go")) {
      // Other tests have compiled the standard library there.
      user.environment.put("GOCACHE", Path.of("target/go-cache").toAbsolutePath().toString());
      user.privileged = true;
    } else if (name.equals("cargo")) {
      // Its toolchain may lie in the HOME of whoever runs these tests.
      Process rustc = new ProcessBuilder(User.program("rustc"), "--print", "sysroot").start();
      String toolchain = new String(rustc.getInputStream().readAllBytes(), UTF_8).strip();
      user.environment.put("PATH", toolchain + "/bin:/usr/bin:/bin");
      user.privileged = true;
    }
  }

  private User.Result race(String command) throws Exception {
    return user.swaprace(("test -- " + command).split(" "));
  }

  private void edit(String file, String pattern, String replacement) throws IOException {
    user.file(file, Files.readString(place.resolve(file)).replaceAll(pattern, replacement));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          unittest | python3 -m unittest | logbook.py  | 10 | test_logbook.LogbookTest.test_appends    | Ran 1 test
          cargo    | cargo test          | src/lib.rs  | 16 | tests::appends (journal)                 | 1 passed.*1 filtered out
          """)
  void anExampleIsRedAtItsLineReplaysOneTestAndIsGreenOnceFixed(
      String name, String command, String source, int line, String test, String narrowed)
      throws Exception {
    example(name);
    User.Result red = race(command).expect(1);
    assertThat(red.errors())
        .extracting(finding -> finding.site().label() + " in " + finding.example().test().name())
        .containsExactly(Path.of(source).getFileName() + ":" + line + " in " + test);
    assertThat(red.out().contains("slower")).isEqualTo(name.equals("bats"));

    User.Result replay = user.swaprace("replay", "swaprace-report/report.json").expect(1);
    assertThat(replay.out() + replay.err()).containsPattern(narrowed);

    edit(source, "((?:constants|os|syscall)\\.|(?<=flags\\())O_APPEND", "$0 | $1O_NOFOLLOW");
    assertThat(race(command).expect(0).out()).contains("Raced 2 of the 2 lines");
  }

  @ParameterizedTest
  @Tag("bulk")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          vitest   | vitest              | journal.ts  | 12 | journal.test.ts > the journal > appends  | 1 passed .2.
          mocha | npm test            | journal.cjs | 7  | journal.test.cjs > the journal > appends | 1 passing
          jest  | jest                | journal.cjs | 7  | journal.test.cjs > the journal > appends | 1 skipped, 1 passed
          go    | go test -v -vet=off | journal.go  | 15 | TestAppends                              | (?s)^(?!.*TestRefusesNoName).*PASS: TestAppends
          bats  | bats append.bats    | append.py   | 11 | bash bats append.bats                    | ok 1 appends
          """)
  void soIsTheExampleOfEachOtherRunner(
      String name, String command, String source, int line, String test, String narrowed)
      throws Exception {
    anExampleIsRedAtItsLineReplaysOneTestAndIsGreenOnceFixed(
        name, command, source, line, test, narrowed);
  }

  @ParameterizedTest
  @CsvSource({
    "mocha, npm test",
    "jest, jest",
    "vitest, vitest",
    "go, go test -vet=off",
    "bats, bats append.bats"
  })
  void theOthersAreRedToo(String name, String command) throws Exception {
    example(name);
    assertThat(user.swaprace(("test --fail-fast -- " + command).split(" ")).expect(1).out())
        .contains("a guard is defeated");
  }

  @Test
  @Tag("bulk")
  void aMoveOutlastsANativeRealpathThatItLeadsAstrayInAWorker() throws Exception {
    user.file(
            "store.mjs",
            """
            import fs from "node:fs/promises";
            export async function drop(base, directory) {
              const top = await fs.realpath(base);
              const real = await fs.realpath(`${base}/${directory}`);
              if (!real.startsWith(`${top}/`)) throw new Error("outside");
              await fs.unlink(`${real}/a`);
            }
            """)
        .file(
            "store.test.mjs",
            """
            import fs from "node:fs";
            import { drop } from "./store.mjs";
            test("drops", async () => {
              const base = fs.mkdtempSync(`${process.env.TMPDIR}/t-`);
              fs.mkdirSync(`${base}/d`);
              fs.writeFileSync(`${base}/d/a`, "");
              await drop(base, "d");
            });
            """);
    assertThat(
            user.swaprace("test", "--moves", "symlink", "--depth", "1", "--", "vitest", "--globals")
                .expect(1)
                .scenario()
                .coverage()
                .suite()
                .episodes())
        .singleElement()
        .satisfies(raced -> assertThat(raced.clean().trustsPathOf()).contains(EntryName.ROOT));
  }

  @Test
  @Tag("bulk")
  void oneCommandHoldsTwoRunnersAndATransformKeepsTheLine() throws Exception {
    example("vitest");
    edit("journal.test.ts", "import .* from \"vitest\";", "");
    edit("journal.test.ts", "expect\\((.*)\\)\\.toBe\\(.*?\\)", "$1");
    user.file(
            "make.cjs",
            "exports.make = (d) => require('fs').writeFileSync(d + '/x', '', {flag: 'wx'});")
        .file(
            "make.test.cjs",
            "require('node:test')('makes', () =>"
                + " require('./make.cjs').make(require('fs').mkdtempSync(require('os').tmpdir() +"
                + " '/t-')));")
        .file(
            "all",
            "node --test make.test.cjs && mocha --require "
                + User.tool("runners/node_modules/tsx/dist/cjs/index.cjs")
                + " journal.test.ts");
    User.Result red = race("sh all").expect(1);
    assertThat(red.errors())
        .extracting(finding -> finding.site().label())
        .containsExactly("journal.ts:12");
    assertThat(red.out()).contains("Raced 3 of the 3 lines");
  }

  @Test
  @Tag("bulk")
  void aSpyAndASetUpFileAreNoProductionCode() throws Exception {
    example("jest");
    edit("journal.cjs", "await fs.writeFile\\(", "require('node:fs').writeFileSync(");
    user.file("jest.config.js", "module.exports = {setupFilesAfterEnv: ['./prepare.js']};")
        .file(
            "prepare.js",
            "const fs = require('fs'); jest.spyOn(fs, 'writeFileSync'); beforeEach(() =>"
                + " fs.writeFileSync('seen', ''));");
    assertThat(race("jest").expect(1).errors())
        .extracting(finding -> finding.site().label())
        .containsExactly("journal.cjs:7");
  }

  @Test
  @Tag("bulk")
  void aScriptThatATestLoadsFromAboveItsDirectoryIsRaced() throws Exception {
    user.file("save.sh", "save() {\n[ -L \"$1\" ] && return 1\necho x >\"$1\"\n}\n")
        .file(
            "test/save.bats",
            """
            @test "saves" {
              source "$BATS_TEST_DIRNAME/../save.sh"
              : >"$BATS_TEST_TMPDIR/f"
              save "$BATS_TEST_TMPDIR/f"
            }
            """);
    assertThat(race("bats test").expect(1).errors())
        .extracting(finding -> finding.site().label())
        .containsExactly("save.sh:3");
  }

  @Test
  @Tag("bulk")
  void goRunsTestsThatItHasCachedAndOnlyTheSubtestsThatWereChosen() throws Exception {
    example("go");
    // It never asks for TMPDIR, so a new one does not make go run it again.
    edit("journal_test.go", "t\\.TempDir\\(\\)", "\".\"");
    edit("journal_test.go", "t\\.Parallel\\(\\)", "if text != \"b\" { t.Fatal(\"not chosen\") }");
    user.file("twice", "go test -vet=off -run Appends/b . && go test -vet=off -run Appends/b .");
    User.Result red = race("sh twice").expect(1);
    assertThat(red.out()).doesNotContain("(cached)").contains("Raced 2 of the 2 lines");
  }

  @Test
  @Tag("bulk")
  void aClosureIsNotNamedAfterTheTestThatInlinesItsFunction() throws Exception {
    example("go");
    user.file(
            "journal.go",
            """
            package journal
            import "os"
            //go:noinline
            func try(work func() error) error { return work() }
            func Load(p string) error { return try(func() error { _, err := os.ReadFile(p); return err }) }
            """)
        .file(
            "journal_test.go",
            """
            package journal
            import ("os"; "testing")
            func TestReads(t *testing.T) { p := t.TempDir() + "/f"; os.WriteFile(p, []byte("x"), 0o644); Load(p) }
            """);

    assertThat(race("go test -vet=off").expect(1).errors())
        .extracting(finding -> finding.site().line().orElseThrow().function())
        .containsOnly("Load");
  }

  @Test
  @Tag("bulk")
  void aChildOfNodeEntersItsDirectoryAtTheLineThatStartsIt() throws Exception {
    user.file(
            "clean.js",
            """
            module.exports = (directory) => {
              if (require("fs").lstatSync(directory).isSymbolicLink()) throw new Error("a link");
              require("child_process").execFileSync("rm", ["-f", "a"], { cwd: directory });
            };
            """)
        .file(
            "clean.test.js",
            """
            const fs = require("fs");
            require("node:test")("cleans", () => {
              const top = fs.mkdtempSync(require("os").tmpdir() + "/t");
              fs.mkdirSync(top + "/d");
              fs.writeFileSync(top + "/d/a", "x");
              require("./clean")(top + "/d");
            });
            """);

    assertThat(race("node --test").expect(1).out())
        .containsPattern("chdir .* clean.js:3")
        .doesNotContainPattern("chdir .* clean.js:2");
  }

  @Test
  void nodeKeepsItsLinesAfterAnAwaitOrAFilterAndMayCopyItsOwnTemplate() throws Exception {
    user.file("package.json", "{}")
        .file("templates/new.txt", "text")
        .file(
            "index.js",
            """
            const fs = require("fs");
            exports.empty = async (file) => {
              await new Promise((resolve) => setImmediate(resolve));
              require("child_process").execFileSync("truncate", ["-s0", file]);
            };
            exports.start = (file) =>
              fs.copyFileSync(`${__dirname}/templates/new.txt`, `${file}.new`, fs.constants.COPYFILE_EXCL);
            const isWanted = async (file) => !(await fs.promises.lstat(file)).isSymbolicLink();
            exports.copy = (file) => fs.promises.cp(file, `${file}.copy`, { filter: isWanted });
            """)
        .file(
            "index.test.js",
            """
            const fs = require("fs");
            test.each(["empty", "start", "copy"])("%s", (name) => {
              const file = fs.mkdtempSync(require("os").tmpdir() + "/t") + "/f";
              fs.writeFileSync(file, "x");
              return require(".")[name](file);
            });
            """);

    assertThat(user.swaprace("test", "--moves", "symlink", "--", "jest").expect(1).errors())
        .extracting(finding -> finding.site().label())
        .containsOnly("index.js:4", "index.js:9");
  }

  @Test
  void aProgramThatRustSpawnsBelongsToTheLineThatStartsIt() throws Exception {
    example("cargo");
    user.file(
        "src/lib.rs",
        """
        pub fn show(path: &std::path::Path) -> Vec<u8> {
            assert!(!path.is_symlink());
            std::process::Command::new("cat").arg(path).output().unwrap().stdout
        }
        #[test]
        fn shows() {
            let file = std::env::temp_dir().join("shown");
            std::fs::write(&file, "x").unwrap();
            assert_eq!(show(&file), b"x");
        }
        """);

    assertThat(race("cargo test --lib").expect(1).out())
        .contains("show checks for a link at lib.rs:2, and follows one at line 3");
  }

  @Test
  @Tag("bulk")
  void aProgramThatAGoroutineStartsBelongsToItsLine() throws Exception {
    example("go");
    user.file(
            "journal.go",
            """
            package journal
            import "os/exec"
            func Empty(p string) error {
              done := make(chan error)
              go func() { done <- exec.Command("truncate", "-s0", p).Run() }()
              return <-done
            }
            """)
        .file(
            "journal_test.go",
            """
            package journal
            import ("os"; "testing")
            func TestEmpties(t *testing.T) { p := t.TempDir() + "/f"; os.WriteFile(p, []byte("x"), 0o644); Empty(p) }
            """);

    assertThat(race("go test -vet=off").expect(1).errors())
        .extracting(finding -> finding.site().label())
        .containsOnly("journal.go:5");
  }

  @Test
  @Tag("bulk")
  void checkSendsAProgramOfTestsToTheCommandForThem() throws Exception {
    example("go");
    user.file("build", "go test -vet=off -c -o tests");
    race("sh build").expect(3);
    assertThat(user.swaprace("check", "--", "./tests").expect(3).out())
        .contains("swaprace test --");
  }

  @Test
  void aStepOfTheBuildIsNotRunAgain() throws Exception {
    example("bats");
    user.file("log", "").file("all", "python3 append.py log b");
    User.run(place, Map.of(), "chmod", "666", "log");
    assertThat(race("sh all").expect(3).out()).contains("append.py:11", "step of the build");
    assertThat(place.resolve("log")).hasContent("b");
  }

  @Test
  void aToolThatFiltersTheEnvironmentHidesNoTest() throws Exception {
    example("unittest");
    user.file("all", "env -i TMPDIR=\"$TMPDIR\" /usr/bin/python3 -m unittest");
    assertThat(race("sh all").expect(1).errors())
        .extracting(finding -> finding.example().test().name())
        .containsExactly("test_logbook.LogbookTest.test_appends");
  }

  @Test
  @Tag("bulk")
  void rustWithoutLinesSaysHowToGetThem() throws Exception {
    example("cargo");
    assertThat(race("cargo test --release").expect(3).out()).contains("debug = true");
  }

  @ParameterizedTest
  @Tag("bulk")
  @ValueSource(
      strings = {
        "vitest --pool=threads",
        "vitest run --no-isolate",
        "jest --maxWorkers=2 --workerIdleMemoryLimit=1GB",
        "jest --coverage",
        "mocha --parallel --jobs 2 journal.test.cjs"
      })
  void workersAreFollowed(String command) throws Exception {
    example(command.split(" ")[0]);
    assertThat(race(command).expect(1).errors())
        .extracting(finding -> finding.example().test().name())
        .singleElement()
        .asString()
        .endsWith("the journal > appends");
  }

  @Test
  void aScriptThatUsesMochaAsALibraryIsRacedTestByTest() throws Exception {
    user.file(
            "node_modules/relay/index.js",
            """
            const fs = require("node:fs");
            exports.isLink = (path) => fs.lstatSync(path).isSymbolicLink();
            exports.write = (path) => fs.writeFileSync(path, "new");
            """)
        .file(
            "store.js",
            """
            const relay = require("relay");
            exports.save = function save(path) {
              if (relay.isLink(path)) return;
              relay.write(path);
            };
            """)
        .file(
            "store.test.js",
            """
            const fs = require("node:fs");
            it("saves", () => {
              const file = `${fs.mkdtempSync(`${require("node:os").tmpdir()}/t`)}/f`;
              fs.writeFileSync(file, "old");
              require("./store").save(file);
            });
            """)
        .file(
            "all.js",
            """
            const Mocha = require("mocha");
            new Mocha().addFile("store.test.js").run(process.exit).on("end", () => {});
            """);
    user.environment.put("NODE_PATH", User.tool("runners/node_modules"));

    User.Result result = race("node all.js").expect(1);

    assertThat(result.errors())
        .extracting(finding -> finding.example().test().name())
        .containsOnly("store.test.js > saves");
    assertThat(result.out())
        .contains("save checks for a link at store.js:3, and follows one at line 4");
  }

  @Test
  void theCommandLineOfALoaderIsNoLoading() throws Exception {
    user.file(
            "store.ts",
            """
            import fs from "node:fs";
            export function save(path: string): void {
              if (fs.lstatSync(path).isSymbolicLink()) throw new Error("a link");
              fs.writeFileSync(path, "new");
            }
            """)
        .file(
            "store.test.ts",
            """
            import fs from "node:fs";
            import test from "node:test";
            import { save } from "./store.ts";
            test("saves", () => {
              const path = `${fs.mkdtempSync(`${process.env.TMPDIR}/t-`)}/a`;
              fs.writeFileSync(path, "");
              save(path);
            });
            """);

    assertThat(
            user.swaprace("test", "--fail-fast", "--", "tsx", "--test", "store.test.ts")
                .expect(1)
                .out())
        .contains("checks for a link at store.ts:3, and follows one at line 4");
  }
}
