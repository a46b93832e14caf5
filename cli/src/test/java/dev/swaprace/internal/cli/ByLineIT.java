package dev.swaprace.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many callers of one line are searched once, unless they differ in what protects it. */
@Tag("slow")
class ByLineIT {
  @TempDir Path place;

  private User.Result race(String library, List<String> callers, String... options)
      throws Exception {
    return race(
        library,
        callers.stream()
            .map(
                name ->
                    "def test_%s(tmp_path):\n    (tmp_path / 'f').write_text('old')\n    lib.%s(str(tmp_path / 'f'))\n"
                        .formatted(name, name))
            .collect(joining("", "import lib\n", "")),
        options);
  }

  private User.Result race(String library, String tests, String... options) throws Exception {
    User user = new User(place).file("lib.py", library).file("test_lib.py", tests);
    if (User.ROOT) {
      User.run(place, Map.of(), "chown", "-R", "65534:65534", ".");
    }
    return user.swaprace(
        Stream.of(
                List.of("test"),
                List.of(options),
                List.of("--", User.tool("pytest/bin/pytest"), "-q", "-p", "no:cacheprovider"))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  @Test
  void aSwapAlsoComesBeforeTheStatThatAnOpenFileIsComparedWith() throws Exception {
    String library =
        """
        import os, subprocess
        def read(p):
            if not os.path.islink(p):
                seen = os.stat(p)
                with open(p) as f:
                    return os.path.samestat(seen, os.fstat(f.fileno())) and f.read()
        def copy(p):
            if not os.path.islink(p):
                subprocess.run(["cp", "-T", "--remove-destination", p, p + ".bak"], check=True)
        def safe(p):
            seen = os.lstat(p)
            os.stat(p)
            with open(p) as f:
                return os.path.samestat(seen, os.fstat(f.fileno())) and f.read()
        """;
    User.Result result = race(library, List.of("read", "copy", "safe"), "--moves", "symlink");

    assertThat(result.expect(1).errors())
        .extracting(finding -> finding.site().label())
        .containsOnly("lib.py:5", "lib.py:9");
    assertThat(result.out()).containsOnlyOnce("looks this path up itself");
  }

  @Test
  void oneCallerStandsForAllAndNoIdDependsOnWhich() throws Exception {
    String library =
        """
        import os
        def save(p):
            if not os.path.islink(p):
                with open(p, "w") as f: f.write("new")
        def a(p): save(p)
        def b(p): save(p)
        def c(p): save(p)
        """;
    User.Result all = race(library, List.of("a", "b", "c"));
    ScenarioReport ofAll = all.scenario();
    List<String> ids = all.errors().stream().map(Finding::id).toList();
    User.Result last = race(library, List.of("c"));

    assertThat(ids).isNotEmpty().isEqualTo(last.errors().stream().map(Finding::id).toList());
    assertThat(ofAll.schedules()).isEqualTo(last.scenario().schedules());
    assertThat(ofAll.coverage().suite().sites()).hasSize(6).allMatch(Suite.Reached::isCovered);
    assertThat(all.err())
        .contains("found after 1 schedule: a guard is defeated, and lib.py:4 overwrites");
  }

  @Test
  void aCallerWithAGuardOfItsOwnIsSearchedToo() throws Exception {
    User.Result result =
        race(
            """
            import os
            def write(p):
                with open(p, "w") as f: f.write("new")
            def a(p): write(p)
            def c(p):
                if not os.path.islink(p): write(p)
            """,
            List.of("a", "c"),
            "--follows-links",
            "**");

    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.out()).contains("a guard is defeated", "checks for a link at lib.py:6");
  }

  @Test
  void aCallerThatChecksTheDescriptorStandsForNoOther() throws Exception {
    User.Result result =
        race(
            """
            import os
            def hold(p): return os.open(p, os.O_WRONLY)
            def a(p):
                fd = hold(p)
                if os.readlink(f"/proc/self/fd/{fd}") == p: os.write(fd, b"new")
                os.close(fd)
            def b(p):
                fd = hold(p)
                os.write(fd, b"new")
                os.close(fd)
            """,
            List.of("a", "b"),
            "--reach",
            "contents");

    assertThat(result.errors())
        .isNotEmpty()
        .allMatch(finding -> finding.example().test().name().endsWith("test_b"));
  }

  /** Each second caller differs from the first only in what it makes of an answer. */
  @Test
  void aCallerThatActsOnAnAnswerIsSearchedToo() throws Exception {
    User.Result result =
        race(
            """
            import os, stat
            def create(p): open(p, "x").close()
            def a(p): create(p + "-a")
            def b(p):
                try: create(p + "-b")
                except FileExistsError: os.unlink(p + "-b"); open(p + "-b", "w").close()
            def info(p): return os.lstat(p)
            def read(p): return open(p).read()
            def c(p): return info(p).st_size < 1000 and read(p)
            def d(p): return stat.S_ISREG(info(p).st_mode) and read(p)
            def close(p): os.chmod(p, 0o600)
            def e(p): close(p)
            def f(p):
                for name in "ghi": open(p + name, "x").close()
                for each in os.scandir(os.path.dirname(p)):
                    if each.is_file(follow_symlinks=False): close(each.path)
            """,
            List.of("a", "b", "c", "d", "e", "f"),
            "--follows-links",
            "**");

    assertThat(result.errors())
        .filteredOn(finding -> !finding.isMeant())
        .map(finding -> finding.site().label())
        .contains("lib.py:6", "lib.py:8", "lib.py:11");
  }

  @Test
  void anAssertionOnTheLineOfTheCallIsNoRefusal() throws Exception {
    User.Result result =
        race(
            """
            def load(p):
                if open(p).read() != "old": raise ValueError(p)
                return open(p).read()
            """,
            """
            import lib
            def test(tmp_path):
                (tmp_path / "f").write_text("old")
                assert lib.load(tmp_path / "f") == "old"
            """,
            "--follows-links",
            "**");

    assertThat(result.harms()).contains("error tamper race");
  }

  @Test
  void aPathWithNoDirectoryStandsForNoneThatHasOne() throws Exception {
    User.Result result =
        race(
            """
            import os
            def write(p): os.close(os.open(p, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW))
            def a(p): write(p + "-new")
            def b(p):
                try: os.mkdir(p + "-sub")
                finally: write(p + "-sub/new")
            """,
            List.of("a", "b"));

    assertThat(result.errors()).map(finding -> finding.site().label()).contains("lib.py:2");
  }

  @Test
  void aRunThatStopsEarlyHasGoneBroadAndNotDeep() throws Exception {
    User.Result result =
        race(
            """
            import os
            def a(p): os.close(os.open(p, os.O_WRONLY | os.O_NOFOLLOW))
            def b(p):
                os.stat(p)
                if not os.path.islink(p): open(p, "w").close()
            """,
            List.of("a", "b"),
            "--fail-fast");

    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.scenario().schedules()).isEqualTo(2);
  }

  /** All reach the line through the same callers, and the simpler tests follow links. */
  @Test
  void aCheckThatOnlyAnOptionMakesAGuardIsRacedWhereATestShowsThat() throws Exception {
    User.Result result =
        race(
            """
            import os
            def total(paths, follow):
                return sum(len(open(p).read()) for p in paths if not os.path.islink(p) or follow)
            """,
            """
            import lib
            def test_a(tmp_path):
                (tmp_path / "f").write_text("old")
                lib.total([tmp_path / "f"], True)
            def test_b(tmp_path):
                (tmp_path / "f").write_text("old")
                (tmp_path / "g").symlink_to(tmp_path / "f")
                lib.total([tmp_path / "g"], True)
            def test_c(tmp_path):
                (tmp_path / "f").write_text("old")
                (tmp_path / "g").symlink_to(tmp_path / "f")
                lib.total([tmp_path / "f", tmp_path / "g"], False)
            """,
            "--follows-links",
            "**");

    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.out()).contains("a guard is defeated");
  }

  @Test
  void aFileThatIsReadTwiceAndNeverCheckedIsNotPutBack() throws Exception {
    User.Result result =
        race(
            """
            import os
            def a(p):
                for _ in range(3):
                    open(p).read()
                    os.stat(p)
            """,
            List.of("a"),
            "--follows-links",
            "**");

    assertThat(result.exit()).isZero();
    assertThat(result.scenario().schedules()).isLessThan(30);
  }

  /** Each differs from an earlier caller only in what it makes of a call before the shared line. */
  @Test
  void aChecksumOrAnUnlinkIsNotHiddenByCallersThatLookAlike() throws Exception {
    User.Result result =
        race(
            """
            import os
            def first(p): return open(p).read()
            def second(p): return open(p).read()
            def write(p): open(p, "w").close()
            def a(p): return first(p), second(p)
            def b(p):
                if first(p) != "old": raise ValueError(p)
                return second(p)
            def look(p): return os.path.exists(p)
            def c(p): look(p + "-new"); write(p + "-new")
            def d(p): os.unlink(p); look(p); write(p)
            """,
            List.of("a", "b", "c", "d"),
            "--follows-links",
            "**");

    assertThat(result.errors())
        .filteredOn(finding -> !finding.isMeant())
        .map(finding -> finding.site().label())
        .contains("lib.py:3", "lib.py:4");
  }

  @Test
  void aNameThatNobodyCanGuessGetsItsWarningAndNoLongerAttack() throws Exception {
    User.Result result =
        race(
            """
            import os, tempfile, uuid
            def a(p):
                name = os.path.join(tempfile.gettempdir(), uuid.uuid4().hex)
                open(name, "w").close()
                os.chmod(name, 0o700)
                open(name).close()
                os.unlink(name)
            """,
            List.of("a"));

    assertThat(result.out()).contains("WARNING");
    assertThat(result.exit()).isZero();
    assertThat(result.scenario().schedules()).isLessThan(6);
  }

  @Test
  void whatComesAfterAFailedWriteIsRaced() throws Exception {
    User.Result result =
        race(
            """
            import os, shutil, sqlite3
            def write(p): open(p, "w").close()
            def a(p):
                try: write(p)
                except OSError:
                    if not os.path.islink(p + ".rescue"): write(p + ".rescue")
            def b(p):
                try: shutil.copy2(p, p + ".first")
                except OSError:
                    if not os.path.islink(p + ".spare"):
                        shutil.copy2(p, p + ".spare")
            def c(p):
                for name in "12":
                    if name == "2" and os.path.islink(p + name): return
                    try: return shutil.copyfile(p, p + name)
                    except OSError: pass
            def d(p):
                try: base = sqlite3.connect(p + ".db")
                except sqlite3.Error:
                    if os.path.islink(p + ".other"): return
                    base = sqlite3.connect(p + ".other")
                base.close()
            """,
            List.of("a", "b", "c", "d"),
            "--follows-links",
            "**");

    assertThat(result.expect(1).out())
        .contains(
            Stream.of(6, 10, 14, 20)
                .map(line -> "checks for a link at lib.py:" + line)
                .toArray(String[]::new));
  }

  @Test
  void aLibrarysOwnLookHidesNoCallerThatLooksFirst() throws Exception {
    User.Result result =
        race(
            """
            import os, shutil
            def copy(p): shutil.copy2(p, p + ".new")
            def a(p): copy(p)
            def b(p):
                if not (os.path.exists(p + ".new") and os.path.islink(p + ".new")): copy(p)
            """,
            List.of("a", "b"),
            "--follows-links",
            "**");

    assertThat(result.expect(1).out()).contains("a guard has a hole");
  }

  @Test
  @Tag("bulk")
  void theCheckOfAnArchiveIsItsChecksumAndNotTheLibrarysLookAtItsFormat() throws Exception {
    User.Result result =
        race(
            """
            import hashlib, tarfile
            def names(p, digest):
                if hashlib.sha256(open(p, "rb").read()).digest() != digest: raise ValueError(p)
                with tarfile.open(p) as archive: return archive.getnames()
            """,
            """
            import hashlib, tarfile, lib
            def test_names(tmp_path):
                with tarfile.open(tmp_path / "a.tar", "w") as archive: archive.addfile(tarfile.TarInfo("f"))
                lib.names(tmp_path / "a.tar", hashlib.sha256((tmp_path / "a.tar").read_bytes()).digest())
            """,
            "--follows-links",
            "**");

    assertThat(result.expect(1).out())
        .contains("Cause 1: names checks a file's content at lib.py:3");
  }

  @Test
  @Tag("bulk")
  void aDatabasesOwnBranchesAreLeftAloneAndItsCallersAreNot() throws Exception {
    User.Result result =
        race(
            """
            import os, sqlite3
            def a(p):
                os.makedirs(p + ".d", exist_ok=True)
                try:
                    for table in "xy":
                        base = sqlite3.connect(p + ".d/db", isolation_level=None)
                        base.executescript(f"pragma journal_mode=wal; create table {table}(n)")
                        base.close()
                except sqlite3.Error:
                    if not os.path.islink(p): open(p, "w").close()
            """,
            List.of("a"),
            "--follows-links",
            "**");

    assertThat(result.expect(1).out()).contains("checks for a link at lib.py:10");
    assertThat(result.scenario().schedules()).isLessThan(90);
  }

  @Test
  void aDescriptorThatIsUsedAfterTheTestsNextCallDoesItsHarm() throws Exception {
    User.Result result =
        race(
            """
            import hashlib, os
            def reader(p):
                if not os.path.islink(p): return open(p)
            def updater(p):
                if not os.path.islink(p): return open(p, "r+")
            def verified(p):
                with open(p, "rb") as f:
                    if hashlib.md5(f.read()).hexdigest()[:6] != "149603": raise ValueError(p)
                return open(p)
            def resolved(p):
                if not os.path.islink(p): open(p).close()
                return os.path.realpath(p)
            """,
            """
            import lib, pytest
            @pytest.fixture
            def p(tmp_path):
                (tmp_path / "f").write_text("old")
                return str(tmp_path / "f")
            def test_reader(p):
                with lib.reader(p) as f, open(p + "2", "w"): f.read()
            def test_updater(p):
                with lib.updater(p) as f, open(p + "2", "w"): f.write("new")
            def test_verified(p):
                with lib.verified(p) as f, open(p + "2", "w"): f.read()
            def test_resolved(p):
                real = lib.resolved(p)
                with open(p + "2", "w"), open(real) as f: f.read()
            """,
            "--follows-links",
            "**");

    assertThat(result.errors().stream().filter(each -> !each.isMeant()))
        .extracting(each -> each.harm() + " " + each.site().label())
        .containsExactlyInAnyOrder("READ lib.py:3", "OVERWRITE lib.py:5", "TAMPER lib.py:9");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for _ in range(2): assert lib.load(p) == 'old'",
        "assert ask(lib.load, p) == 'old'\n    assert ask(lib.again, p) == 'old'"
      })
  void anAssertionBetweenTwoReadsIsNoCheckOfContent(String reads) throws Exception {
    race(
            """
            def load(p): return p.read_text()
            def again(p): return p.read_text()
            """,
            """
            import lib
            def ask(read, p): return read(p)
            def test_reads(tmp_path):
                p = tmp_path / "f"
                p.write_text("old")
                %s
            """
                .formatted(reads),
            "--follows-links",
            "**")
        .expect(0);
  }

  @Test
  void aSafeRoutineOfTheStandardLibraryGetsOnlySingleMoves() throws Exception {
    User.Result result =
        race(
            """
            import shutil
            def clear(p): shutil.rmtree(p)
            """,
            """
            import lib
            def test_clear(tmp_path):
                (tmp_path / "d").mkdir()
                (tmp_path / "d/f").write_text("old")
                lib.clear(tmp_path / "d")
            """,
            "--follows-links",
            "**");

    assertThat(result.scenario().schedules()).isBetween(10, 40);
  }

  @Test
  void aDirectoryThatIsMadeJustInCaseIsRacedBeforeALineThatMayFollowLinks() throws Exception {
    new User(place).file("log.py", "def note(d): open(d + '/log', 'w').close()\n");
    User.Result result =
        race(
            """
            import log, os
            def prepare(d):
                if not os.path.islink(d): os.makedirs(d + "/x", exist_ok=True)
                log.note(d)
            """,
            """
            import lib
            def test_prepare(tmp_path):
                (tmp_path / "d/x").mkdir(parents=True)
                lib.prepare(str(tmp_path / "d"))
            """,
            "--follows-links",
            "log.py");

    assertThat(result.errors().stream().filter(each -> !each.isMeant()))
        .extracting(each -> each.site().label())
        .contains("lib.py:3");
  }

  @Test
  void aChecksumThatATestReachesInALoopIsRaced() throws Exception {
    User.Result result =
        race(
            """
            import hashlib
            def again(p):
                if hashlib.md5(p.read_bytes()).hexdigest()[:6] != "149603": raise ValueError(p)
                return p.read_text()
            def each(p):
                if hashlib.md5(p.read_bytes()).hexdigest()[:6] != "149603": raise ValueError(p)
                return p.read_text()
            """,
            """
            import lib
            def test_loops(tmp_path):
                files = [tmp_path / name for name in "abc"]
                for p in files: p.write_text("old")
                for _ in range(3): lib.again(files[0])
                for p in files: assert lib.each(p) == "old"
            """,
            "--follows-links",
            "**");

    assertThat(result.errors().stream().filter(each -> !each.isMeant()))
        .extracting(each -> each.harm() + " " + each.site().label())
        .containsExactlyInAnyOrder("TAMPER lib.py:4", "TAMPER lib.py:7");
  }
}
