package dev.swaprace;

import static dev.swaprace.Races.harms;
import static dev.swaprace.Races.search;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;
import jnr.posix.POSIX;
import jnr.posix.POSIXFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What another user can do in a directory that all share. */
@Tag("slow")
class SharedDirectoryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          make(t + '/w'); d = os.open(t + '/w', D + N); os.open('f', W + C + X, 0o600, dir_fd=d)   | adopt
          make(t + '/w'); d = os.open(t + '/w', D + N); need(os.fstat(d).st_mode & 0o77 == 0); os.open('f', W + C + X, 0o600, dir_fd=d) | adopt
          make(t + '/w'); d = os.open(t + '/w', D + N); need(os.fstat(d).st_uid == os.geteuid()); os.open('f', W + C, 0o600, dir_fd=d) |
          make(t + '/w'); s = os.lstat(t + '/w'); need(stat.S_ISDIR(s.st_mode) and s.st_uid == os.geteuid() and s.st_mode & 0o77 == 0); open(t + '/w/f', 'w') |
          make(t + '/w'); need(os.stat(t + '/w').st_uid == os.geteuid()); os.open(t + '/w/f', W + C + X) | create
          make(t + '/w'); need(stat.S_ISDIR(os.lstat(t + '/w').st_mode)); os.access(t + '/w/f', 0) and os.unlink(t + '/w/f') | delete
          os.mkdir(t + '/w', 0o700); open(t + '/w/f', 'w')                                         |
          os.umask(0); os.mkdir(t + '/w', 0o777); os.open(t + '/w/f', W + C + N + os.O_TRUNC)      | adopt
          os.access(t + '/conf', 0) and os.read(os.open(t + '/conf', N + os.O_NONBLOCK), 9)        | adopt
          fd = os.open(t + '/f', W + C + N + os.O_NONBLOCK, 0o600); need(os.fstat(fd).st_uid == os.geteuid()); os.write(fd, b'x') |
          """)
  void theTempDirectoryIsAttackedByAnotherUser(String code, String harms) {
    Python.assertErrors(
        Python.search("os.stat(r + '/d/f'); " + code, "trust=d/**", "reach=contents"), harms);
  }

  private static ScenarioReport shell(String script, String... options) {
    return search(box -> box.race(Command.of("sh", "-c", "umask 077; " + script)), options);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          $(printf %x $$)     | error
          $(date +%s%N)       | error
          $(mktemp -u XXX)    | error
          $(mktemp -u XXXXXX) | warning
          """)
  void whetherANameCanBeGuessedSetsOnlyTheSeverity(String name, String severity) {
    ScenarioReport report =
        shell("d=$TMPDIR/w" + name + "; mkdir -p $d && echo > $d/f", "moves=squat", "depth=1");

    assertThat(report.reasons()).isEmpty();
    assertThat(harms(report)).containsExactly(severity + " adopt");
  }

  @Test
  void twoOptionsKeepTheTempDirectoryAsItWas() {
    String script = "mkdir -p $TMPDIR/w && echo > $TMPDIR/w/f";

    assertThat(harms(shell(script, "moves=squat", "attacker=same-user")))
        .containsExactly("warning adopt");
    assertThat(shell(script, "no-tmp=true").reasons())
        .singleElement()
        .asString()
        .contains("never touched the root");
  }

  @Test
  void aTempFileDoesNotExcuseATargetThatMissesItsFixture() {
    assertThat(Python.search("os.mkdir(t + '/w', 0o700)").reasons())
        .singleElement()
        .asString()
        .contains("never touched the root");
  }

  @ParameterizedTest
  @CsvSource({"0o644,true", "0o600,false"})
  void aFileIsExposedByTheModeThatItIsBornWith(String mode, boolean exposed) {
    ScenarioReport report =
        Python.search(
            "os.stat(r + '/d/f'); os.fchmod(os.open(t + '/f', W + C + X, " + mode + "), 0o600)",
            "moves=squat",
            "fail-on=error,exposed");

    assertThat(harms(report)).isEqualTo(exposed ? Set.of("warning exposed") : Set.of());
    assertThat(report.verdict()).isEqualTo(exposed ? Verdict.RED : Verdict.GREEN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          same-user  | need(os.fstat(d).st_uid == os.geteuid()) | create overwrite
          other-user | need(os.fstat(d).st_uid == os.geteuid()) |
          other-user | pass                                     | create overwrite adopt
          """)
  void aPrivateDirectoryKeepsAnotherUserOutUntilItIsReplaced(
      String attacker, String check, String harms) {
    Python.assertErrors(
        Python.search(
            "os.mkdir(r + '/w', 0o700); d = pin('w'); "
                + check
                + "; os.open('f', W + C + os.O_TRUNC + os.O_NONBLOCK, dir_fd=d)",
            "attacker=" + attacker,
            "reach=contents"),
        harms);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "owner", "uid", "descriptor", "jnr", "jnr descriptor"})
  void javaSeesTheOtherUserToo(String check) throws IOException {
    POSIX posix = POSIXFactory.getNativePOSIX();
    UserPrincipal me = Files.getOwner(Path.of("/proc/self"));
    ScenarioReport report =
        search(
            box ->
                box.race(
                    () -> {
                      Path directory = box.root().resolve("w");
                      var unused = directory.toFile().mkdir();
                      int held = posix.open(directory.toString(), Fs.DIRECTORY, 0);
                      try (var stream = Files.newDirectoryStream(directory)) {
                        boolean mine =
                            switch (check) {
                              case "owner" -> Files.getOwner(directory, NOFOLLOW_LINKS).equals(me);
                              case "uid" ->
                                  Files.getAttribute(directory, "unix:uid").equals(posix.geteuid());
                              case "descriptor" ->
                                  ((SecureDirectoryStream<Path>) stream)
                                      .getFileAttributeView(PosixFileAttributeView.class)
                                      .getOwner()
                                      .equals(me);
                              case "jnr" ->
                                  posix.lstat(directory.toString()).uid() == posix.geteuid();
                              case "jnr descriptor" -> posix.fstat(held).uid() == posix.geteuid();
                              default -> true;
                            };
                        if (mine) {
                          Files.createFile(directory.resolve("f"));
                        }
                      } finally {
                        posix.close(held);
                      }
                    }),
            "reach=sticky",
            "moves=squat");

    assertThat(report.reasons()).isEmpty();
    assertThat(harms(report).contains("error adopt")).isEqualTo(check.equals("none"));
  }

  @Test
  void aListingOfTheTempDirectoryIsInconclusive() {
    assertThat(Python.search("os.stat(r + '/d/f'); os.listdir(t)", "moves=squat").reasons())
        .anyMatch(reason -> reason.contains("lists its temp directory"));
  }
}
