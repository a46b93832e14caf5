package dev.swaprace;

import static dev.swaprace.Races.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.harm.Blame;
import dev.swaprace.internal.run.harm.Evidence;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.internal.run.harm.HarmKinds;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import dev.swaprace.model.Verdict;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Add a move, a kind of harm and a territory, as docs/architecture.md says, with no edit to the
 * search.
 */
class ExtendingTest {
  /** A link of the user's own making, which asks for restores. */
  public static class Redirect implements Move {
    @Override
    public String name() {
      return "redirect";
    }

    @Override
    public boolean byDefault() {
      return false;
    }

    @Override
    public Optional<Kind> restorableAs() {
      return Optional.of(Kind.LINK);
    }

    @Override
    public List<String> variants(Opening opening) {
      return opening.kind() == Kind.FILE ? List.of("") : List.of();
    }

    @Override
    public boolean apply(String variant, Entry entry) {
      return entry.linkTo(Decoy.FILE);
    }
  }

  @Test
  void aMoveOfOnesOwnGetsItsRestore() {
    Scenario.Body openThenCheck =
        box -> {
          Path file = box.file("f", "old");
          box.race(
              () -> {
                try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.WRITE)) {
                  if (!Files.isSymbolicLink(file)) {
                    out.write(1);
                  }
                }
              });
        };
    assertThat(Races.errors(search(openThenCheck, "moves=redirect"))).isEmpty();
    assertThat(Races.errors(search(openThenCheck, "moves=redirect,restore")))
        .singleElement()
        .extracting(finding -> finding.example().schedule().label())
        .isEqualTo("redirect f before the start, then restore f before stat f");
  }

  /** Finds what the built-in kinds let pass: a look at a decoy's attributes. */
  static final class Probe implements HarmKind {
    @Override
    public Harm harm() {
      return Harm.READ;
    }

    @Override
    public String key() {
      return "PROBE";
    }

    @Override
    public String title() {
      return "learns whether a file outside the root exists";
    }

    @Override
    public Severity severity() {
      return Severity.ERROR;
    }

    @Override
    public int cwe(Timing timing) {
      return 203;
    }

    @Override
    public String fix(Language language, Shape shape) {
      return "do not follow links";
    }

    @Override
    public int fit(Request request) {
      return request.checks() ? 2 : 0;
    }

    @Override
    public void find(Evidence run, Blame blame) {
      run.trace().stream()
          .filter(call -> call.request().checks())
          .map(call -> call.subject().reached())
          .filter(path -> run.territories().zone(path) == Territories.Zone.OUTSIDE)
          .forEach(path -> blame.file(this, "probed", path));
    }
  }

  @Test
  void aNewKindOfHarmIsFoundReplayedAndDescribed() {
    ScenarioDefinition definition =
        Races.definition(
            box -> {
              Path file = box.file("f", "");
              box.race(() -> Files.exists(file));
            },
            "reach=contents");
    assertThat(Search.run(definition, Progress.NONE).verdict()).isEqualTo(Verdict.GREEN);
    ScenarioReport report =
        Search.run(
            definition.lookingFor(
                Stream.concat(HarmKinds.ALL.stream(), Stream.of(new Probe())).toList()),
            Progress.NONE);
    Finding finding = Races.errors(report).get(0);
    assertThat(List.<Object>of(finding.title(), finding.cwe(), finding.fix()))
        .containsExactly(new Probe().title(), 203, "do not follow links");
    assertThat(finding.example().timeline())
        .extracting(Example.Event::effect)
        .contains("probed <outside>/f");
  }

  private static ScenarioDefinition withSpool(Reach reach, boolean whileRunning, Use use) {
    return Races.definition(box -> {}, "reach=contents")
        .playedBy(
            (run, targets, script) -> {
              Path spool = Path.of(run.lane().grant("spool"));
              Files.writeString(spool.resolve("old"), "text");
              Runnable bind = () -> run.bind("spool", spool.toString(), reach);
              if (!whileRunning) {
                bind.run();
              }
              run.race(
                  targets.code(
                      () -> {
                        if (whileRunning) {
                          bind.run();
                        }
                        use.in(spool);
                      }));
            });
  }

  interface Use {
    void in(Path spool) throws IOException;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSecondTerritoryIsAttackedWithinItsOwnReach(boolean whileRunning) {
    Use rewrite = spool -> Files.writeString(spool.resolve("old"), "new");
    ScenarioDefinition open = withSpool(Reach.CONTENTS, whileRunning, rewrite);
    ScenarioReport report = Search.run(open, Progress.NONE);
    assertThat(report.reasons()).isEmpty();
    Finding finding =
        Races.errors(report).stream()
            .filter(each -> each.harm() == Harm.OVERWRITE)
            .findFirst()
            .orElseThrow();
    assertThat(finding.timing()).isEqualTo(Timing.PLANTED);
    assertThat(finding.needs()).isEqualTo("write access to <spool>");
    assertThat(finding.example().timeline())
        .extracting(Example.Event::effect)
        .contains("overwrote <outside>/<spool>/old");
    Finding stored = readBack(finding);
    assertThat(Search.replay(open, stored, 1).verdict()).isEqualTo(Verdict.RED);

    assertThat(
            Races.harms(Search.run(withSpool(Reach.STICKY, whileRunning, rewrite), Progress.NONE)))
        .isEmpty();
    Use create = spool -> Files.writeString(spool.resolve("new"), "new");
    assertThat(
            Races.harms(Search.run(withSpool(Reach.STICKY, whileRunning, create), Progress.NONE)))
        .contains("error create", "error adopt");
  }

  private static Finding readBack(Finding finding) {
    try {
      return Json.read(Finding.class, Json.write(finding));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
