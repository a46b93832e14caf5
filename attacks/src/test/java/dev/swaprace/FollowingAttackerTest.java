package dev.swaprace;

import static dev.swaprace.Races.harms;
import static dev.swaprace.Races.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Timing;
import dev.swaprace.model.Verdict;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Races that no fixed menu of decoys finds, each beside a program that is just safe. */
@Tag("slow")
class FollowingAttackerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          fd = os.open(r + '/d/f', R); need(os.path.realpath(r + '/d/f').startswith(r + '/')); need(os.stat(r + '/d/f').st_ino == os.fstat(fd).st_ino); os.read(fd, 9) | read
          fd = os.open(r + '/d/f', R); need(os.readlink(f'/proc/self/fd/{fd}').startswith(r + '/')); os.read(fd, 9) |
          fd = os.open(r + '/d/f', R); need(os.readlink(f'/proc/self/fd/{fd}').startswith(r)); os.read(fd, 9)       | read
          d = pin(); need(fetch() == b'trusted'); print(fetch())                                  | tamper
          d = pin(); text = fetch(); need(text == b'trusted'); print(text)                        |
          d = pin(); print(fetch(), fetch())                                                      |
          d = pin(); need(fetch() == b'trusted'); text = fetch(); need(text == b'trusted'); print(text) |
          d = pin(); need(fetch() == b'trusted'); text = fetch(); need(fetch() == b'trusted'); print(text) | tamper
          d = pin(); text = fetch(); need(fetch() == b'trusted'); print(text)                     | tamper
          d = pin(); need(fetch() == b'trusted'); s = os.lstat('f', dir_fd=d); fd = os.open('f', N + os.O_NONBLOCK, dir_fd=d); need(os.fstat(fd).st_ino == s.st_ino); os.read(fd, 9) | tamper
          d = pin(); need(fetch().startswith(b't')); print(fetch())                               |
          d = pin()~if fetch() == b'trusted': print(fetch())                                      | tamper
          d = pin(); print('ok' if fetch() == b'trusted' and fetch() == b'trusted' else 'bad')    |
          d = pin(); need(fetch() == b'trusted'); os.rename('f', g + '/f', src_dir_fd=d)          | tamper publish
          d = pin(); need(stat.S_ISREG(os.lstat('f', dir_fd=d).st_mode)); os.rename('f', g + '/f', src_dir_fd=d) | publish
          d = pin(); os.rename('f', g + '/f', src_dir_fd=d); need(stat.S_ISREG(os.lstat(g + '/f').st_mode))      |
          d = pin(); os.rename('f', g + '/f', src_dir_fd=d)                                       |
          d = pin(); os.rename(r + '/d', g + '/d') if stat.S_ISREG(os.lstat('f', dir_fd=d).st_mode) else 0 | publish
          d = pin(); p = f'/proc/self/fd/{d}/s'; socket.socket(socket.AF_UNIX).bind(p); need(stat.S_ISSOCK(os.lstat(p).st_mode)); socket.socket(socket.AF_UNIX).connect_ex(p) | connect
          d = pin(); socket.socket(socket.AF_UNIX).bind(f'/proc/self/fd/{d}/s'); s = os.open('s', os.O_PATH + N, dir_fd=d); need(stat.S_ISSOCK(os.fstat(s).st_mode)); socket.socket(socket.AF_UNIX).connect_ex(f'/proc/self/fd/{s}') |
          d = pin(); need(fetch() == b'trusted'); os.rename(r + '/d', g + '/d'); need(stat.S_ISDIR(os.lstat(g + '/d').st_mode)) | tamper
          d = pin(); fetch(); os.rename(r + '/d', g + '/d'); need(stat.S_ISDIR(os.lstat(g + '/d').st_mode)) |
          s = os.stat(r + '/d/f'); d = pin(); os.stat('f', dir_fd=d)~try: f = os.open('f', N + os.O_NONBLOCK, dir_fd=d)~except FileNotFoundError: f = os.open(r + '/d/f', N + os.O_NONBLOCK)~need(os.fstat(f).st_ino == s.st_ino); os.read(f, 9) | read
          d = pin()~if fetch() == b'trusted' and fetch() == b'trusted': os.lstat('f', dir_fd=d)   |
          d = os.open(r + '/d', D)~try: os.rmdir('sub/deep', dir_fd=d)~except OSError: pass       | delete
          d = os.open(r + '/d', D)~if os.access('a', 0, dir_fd=d) and os.access('b', 0, dir_fd=d): os.unlink('c', dir_fd=d) | delete
          d = pin()~if os.access('pid', 0, dir_fd=d, follow_symlinks=False) and stat.S_ISREG(os.lstat('pid', dir_fd=d).st_mode): os.chmod('pid', 0o600, dir_fd=d) | attributes
          d = pin()~try: os.open('f', W + N, dir_fd=d)~except OSError: os.unlink('f', dir_fd=d); os.chmod('g', 0o600, dir_fd=d) | attributes
          d = pin(); open(g + '/new', 'w').close()~try: os.rename(g + '/new', 'f', dst_dir_fd=d)~except OSError as e: need(e.errno == errno.EXDEV); os.open('f', W + os.O_TRUNC, dir_fd=d) | overwrite
          d = pin(); open(g + '/new', 'w').close()~try: os.rename(g + '/new', 'f', dst_dir_fd=d)~except OSError: os.open('f', W + N + os.O_TRUNC, dir_fd=d) |
          """)
  void theErrorsOfAProgramAre(String code, String harms) {
    Python.assertErrors(Python.search(code, "reach=contents"), harms);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          os.path.realpath(p).startswith(r)                                       | prefixed
          not os.readlink(p).startswith('/')                                      | relative
          os.readlink(p).startswith(r + '/')                                      | climbing
          '/' not in os.readlink(p)                                               | chained
          """)
  void aCarelessCheckOfALinkFallsToALinkThatIsPlanted(String check, String form) {
    ScenarioReport report =
        Python.search(
            "p = r + '/d/f'; need(not os.path.islink(p) or " + check + "); open(p).read()",
            "trust=d",
            "reach=contents",
            "depth=1",
            "fail-on=planted");

    assertThat(report.verdict()).isEqualTo(Verdict.RED);
    assertThat(
            Races.errors(report).stream()
                .filter(finding -> finding.timing() == Timing.PLANTED)
                .findFirst()
                .orElseThrow()
                .example()
                .schedule()
                .label())
        .contains("before the start")
        .containsPattern(form.equals("prefixed") || form.equals("relative") ? "\\+" : "\\+" + form);
  }

  @Test
  void aLinkThatIsReadThroughItsDescriptorGetsEachForm() {

    assertThat(
            Python.search(
                    "p = r + '/d/f'; l = os.open(p, os.O_PATH + N); need(not"
                        + " stat.S_ISLNK(os.fstat(l).st_mode) or os.readlink('', dir_fd=l)[0] !="
                        + " '/'); open(p).read()",
                    "trust=d",
                    "reach=contents",
                    "depth=1",
                    "fail-on=planted")
                .verdict())
        .isEqualTo(Verdict.RED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          need(os.lstat('f', dir_fd=d).st_uid == os.getuid()); print(fetch())                    | tamper
          f = os.open('f', N + os.O_NONBLOCK, dir_fd=d); need(os.fstat(f).st_uid == os.getuid()); os.read(f, 9) |
          os.lstat('f', dir_fd=d); print(fetch())                                                |
          """)
  void anOwnerMustBeCheckedOnTheDescriptor(String code, String harms) {
    Python.assertErrors(
        Python.search("d = pin(); " + code, "reach=contents", "attacker=other-user"), harms);
  }

  private static ScenarioReport shell(String script, String... options) {
    return search(
        box -> {
          box.file("d/f", "text");
          box.race(Command.of("sh", "-c", script, "{root}"));
        },
        options);
  }

  @Test
  void aDecoyGetsTheNameThatACallMissed() {
    assertThat(Races.errors(shell("exec rm -f $0/d/app.lock")))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.harm()).isEqualTo(Harm.DELETE);
              assertThat(finding.example().schedule().label())
                  .isEqualTo("symlink:mirror+file=app.lock d before the start");
            });
  }

  @Test
  void theFuzzerFollowsTheTraceToo() {
    String code = "d = pin(); need(fetch() == b'trusted'); print(fetch())";

    assertThat(
            harms(
                Search.fuzz(
                    Races.definition(Python.running(code), "reach=contents", "seed=1", "runs=32"),
                    Progress.NONE)))
        .contains("error tamper");
  }

  @Test
  void aSecondHarmThatNeedsARestoreIsFoundBesideTheFirst() {
    Python.assertErrors(
        Python.search(
            "d = os.open(r + '/d', D); os.mkdir('new', dir_fd=d); need(not os.path.islink(r +"
                + " '/d')); os.unlink('f', dir_fd=d)",
            "reach=contents"),
        "create delete");
  }

  @Test
  void aTargetWithNothingToDoTrustsItsRootPath() {
    ScenarioReport report = shell("exec mkdir -p $0/d");

    assertThat(report.verdict()).isEqualTo(Verdict.GREEN);
    assertThat(report.notes()).anyMatch(note -> note.contains("trusts its root path"));
  }

  @Test
  void aCheckOfTheRootThatARaceDefeatsIsAWarning() {
    assertThat(harms(shell("[ -d $0/d ] && mkdir $0/new", "moves=symlink")))
        .containsExactly("warning create");
    assertThat(shell("[ -d $0/d ] && mkdir $0/new", "moves=symlink").findings().get(0).timing())
        .isEqualTo(Timing.RACE);
    assertThat(harms(shell("mkdir $0/new", "moves=symlink"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          open(g + '/new', 'w').close()~try: os.open(r + '/d/f', W + C + X)~except OSError: os.rename(g + '/new', r + '/d/f') | rename, absolute
          d = os.open(r + '/d', D); os.mkdir('s', dir_fd=d)~try: os.rmdir(r + '/d/f')~except OSError: os.unlink('f', dir_fd=d) | unlink, descriptor-relative
          """)
  void aCallThatFailedIsNeverBlamed(String code, String site) {
    ScenarioReport report = Python.search(code, "reach=contents", "moves=symlink", "depth=1");

    assertThat(Races.errors(report))
        .filteredOn(
            finding ->
                finding.harm() != Harm.CREATE
                    && !finding.example().schedule().label().contains("="))
        .extracting(finding -> finding.site().command().call())
        .containsOnly(site);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          os.stat(r + '/d/f')                                                              | read a decoy's attributes
          os.open(r + '/d/f', os.O_NONBLOCK)                                               | opened or entered a decoy, and backed off
          import ctypes; c = ctypes.CDLL(None); c.inotify_add_watch(c.inotify_init(), (r + '/d').encode(), 2) | watched a decoy
          """)
  void anEscapeWithNoHarmIsNoted(String code, String words) {
    ScenarioReport report = Python.search(code, "reach=contents");

    assertThat(report.verdict()).isEqualTo(Verdict.GREEN);
    assertThat(report.notes())
        .anyMatch(note -> note.startsWith("Left the root") && note.contains(words));
  }

  @Test
  void aLinkThatNoCallMeetsIsTriedWithOneDecoy() {
    ScenarioReport report =
        shell("[ ! -L $0/d ] && mkdir $0/new", "reach=contents", "moves=symlink", "depth=1");

    assertThat(report.coverage().map())
        .flatExtracting(Coverage.Row::cells)
        .extracting(Coverage.Cell::ran)
        .contains(1)
        .allMatch(ran -> ran <= 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          open(r + '/d/f').read()                               | race         | GREEN
          open(r + '/d/f').read()                               | planted      | RED
          open(r + '/d/f').read()                               | delete, hang | RED
          open(r + '/d/f').read()                               | delete       | GREEN
          need(not os.path.islink(r + '/d/f')); open(r + '/d/f').read() | race | RED
          """)
  void failOnTakesTimingsAndHarms(String code, String failOn, Verdict verdict) {
    assertThat(Python.search(code, "reach=contents", "depth=1", "fail-on=" + failOn).verdict())
        .isEqualTo(verdict);
  }
}
