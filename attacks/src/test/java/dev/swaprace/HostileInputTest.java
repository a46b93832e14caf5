package dev.swaprace;

import static dev.swaprace.Races.harms;
import static dev.swaprace.Races.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Timing;
import dev.swaprace.model.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Input that aims at {@code {outside}} needs no move. */
class HostileInputTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          open(outside + '/secret').read()                               | read
          open(r + '/../root-outside/new', 'w')                          | create
          os.link(outside + '/secret', r + '/twin')                      | attributes
          os.symlink(outside + '/secret', r + '/l'); open(r + '/l', 'w') | overwrite publish
          os.symlink(outside + '/secret', r + '/l'); os.stat(r + '/l')   | publish
          """)
  void harmInTheCleanRunIsPlanted(String code, String harms) {
    ScenarioReport report = Python.search(code, "trust=**");

    Python.assertErrors(report, harms);
    assertThat(Races.errors(report))
        .allMatch(
            finding ->
                finding.timing() == Timing.PLANTED
                    && finding.needs().equals("control of the input"));
  }

  @Test
  void aRunThatFailsAfterItsHarmIsRed() {
    assertThat(Python.search("os.unlink(outside + '/secret'); need(False)").verdict())
        .isEqualTo(Verdict.RED);
  }

  @Test
  void aLambdaCanAimAtItToo() {
    assertThat(
            harms(
                search(
                    box ->
                        box.race(
                            () -> Files.readString(box.root().resolve("../root-outside/secret"))),
                    "trust=**")))
        .containsExactly("error read");
    assertThat(
            harms(
                search(
                    box -> {
                      Path secret = box.outside().resolve("secret");
                      Files.writeString(secret, "set up");
                      box.race(() -> Files.size(secret));
                    },
                    "trust=**")))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"any,1,GREEN", "0,1,INCONCLUSIVE", "any,127,INCONCLUSIVE"})
  void aRefusalIsGreenWhereAnyExitIsExpected(String expected, int code, Verdict verdict) {
    assertThat(
            Python.search(
                    "os.path.realpath(outside + '/secret'); sys.exit(" + code + ")",
                    "trust=**",
                    "expect-exit=" + expected)
                .verdict())
        .isEqualTo(verdict);
  }

  @Test
  void somethingNewBesideTheRootIsOnlyAWarning() {
    assertThat(harms(Python.search("os.stat(r + '/d'); open(r + '.lock', 'w')", "trust=**")))
        .containsExactly("warning create");
  }

  @Test
  void swappingTheRootsParentIsNoHarmToIt() {
    assertThat(
            harms(
                Python.search(
                    "os.stat(outside + '/secret'); os.stat(r + '/d')",
                    "reach=ancestors",
                    "strict-root=true")))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"open(r + '/../../x', 'w')", "open(outside + '/secret.txt')"})
  void anEscapeThatMissesEveryDecoyIsNoRefusal(String code) {
    assertThat(Python.search(code, "trust=**", "expect-exit=any").reasons())
        .singleElement()
        .asString()
        .contains("did not refuse its input");
  }
}
