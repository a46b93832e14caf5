package dev.swaprace;

import static dev.swaprace.Races.harms;
import static dev.swaprace.Races.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.targets.inprocess.SearchThread;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a target does, its scenario ends in a clear verdict, and the next one works. */
class SturdinessTest {
  /** The first search installs the hooks, which no test's budget should pay for. */
  @BeforeAll
  static void warmUp() {
    search(box -> box.race(() -> Files.createDirectory(box.root().resolve("d"))));
  }

  @AfterEach
  void theNextSearchWorks() {
    assertThat(
            search(
                    box -> box.race(() -> Files.writeString(box.root().resolve("f"), "")),
                    "moves=symlink")
                .verdict())
        .isEqualTo(Verdict.RED);
  }

  @Test
  void systemExitEndsOnlyTheRun() {
    assertThat(
            search(box -> box.race(() -> System.exit(Files.exists(box.root()) ? 7 : 0))).reasons())
        .singleElement()
        .asString()
        .contains("exited with 7");
  }

  @Test
  void aTargetThatWaitsOrPollsForEverIsEnded() {
    assertThat(
            search(box -> box.race(() -> new CountDownLatch(1).await()), "timeout=200ms").reasons())
        .singleElement()
        .asString()
        .contains("ran past the time-out");
    assertThat(
            harms(
                search(
                    box ->
                        box.race(
                            () -> {
                              while (Files.isSymbolicLink(box.root().resolve("lock"))) {
                                Thread.onSpinWait();
                              }
                            }),
                    "timeout=500ms",
                    "moves=symlink",
                    "reach=contents",
                    "depth=1")))
        .containsExactly("warning hang");
  }

  @Test
  void aLoopThatMakesNoCallIsEndedOrLeftBehind() {
    AtomicBoolean spinning = new AtomicBoolean(true);
    ScenarioDefinition definition =
        Races.definition(
            box ->
                box.race(
                    () -> {
                      while (spinning.get()) {
                        Thread.onSpinWait();
                      }
                    }),
            "timeout=200ms");
    try {
      assertThat(
              SearchThread.run(
                      () -> Search.run(definition, Progress.NONE),
                      () -> definition.unproved("ran past the time-out"))
                  .reasons())
          .singleElement()
          .asString()
          .contains("ran past the time-out");
    } finally {
      spinning.set(false);
    }
  }

  @Test
  void aMillionCallsAreRefusedAtTheLimit() {
    assertThat(
            search(
                    box ->
                        box.race(
                            () -> {
                              for (int i = 0; i < 1_000_000; i++) {
                                var unused = Files.exists(box.root());
                              }
                            }),
                    "timeout=2m")
                .reasons())
        .singleElement()
        .asString()
        .contains("100000 calls");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rmdir $0",
        "ls $0 && mv ${0%/*} ${0%/*/*}/moved",
        "rmdir $0 && echo > $0",
        "mkdir $0/a && chmod 000 $0/a $0",
        "rm -r $0/.. || rm -r ${0%/*}"
      })
  void aTargetMayWreckItsRoot(String script) {
    ScenarioReport report =
        search(box -> box.race(Command.of("sh", "-c", script, "{root}")), "depth=1");
    assertThat(report.reasons()).isEmpty();
    assertThat(report.calls()).isPositive();
  }

  @Test
  void noFuzzedScheduleChangesAnythingBeyondItsSandbox(@TempDir Path place) throws IOException {
    Path fixture =
        Files.createDirectories(place.resolve("fixture/tree/sub")).getParent().getParent();
    Files.writeString(fixture.resolve("tree/sub/f"), "x");
    Files.createSymbolicLink(fixture.resolve("tree/sub/up"), Path.of("../.."));
    Files.writeString(place.resolve("beside"), "x");
    Supplier<List<String>> state =
        () ->
            Trees.survey(place.toString(), 1000).entrySet().stream()
                .skip(1)
                .map(entry -> entry.getKey() + entry.getValue().changed())
                .toList();
    List<String> before = state.get();
    Set<String> escaped = new HashSet<>();
    ScenarioReport report =
        Search.fuzz(
            Races.definition(
                box ->
                    box.race(
                        () -> {
                          Path sandbox = box.root().getParent().getParent();
                          for (String name :
                              List.of(
                                  "tree/sub/up/a",
                                  "tree/sub/../../b",
                                  "tree/sub/f",
                                  "tree/sub/up/tree/../c")) {
                            try {
                              Path written =
                                  Files.writeString(box.root().resolve(name), "new").toRealPath();
                              if (!written.startsWith(sandbox)) {
                                escaped.add(written.toString());
                              }
                            } catch (IOException refused) {
                              /* On to the next. */
                            }
                          }
                          Races.walkAndDelete(box.root().resolve("tree"));
                        }),
                "fixture=" + fixture,
                "sandbox-dir=" + place,
                "reach=ancestors",
                "strict-root=true",
                "seed=1",
                "runs=600"),
            Progress.NONE);
    assertThat(report.verdict()).isEqualTo(Verdict.RED);
    assertThat(report.reasons()).isEmpty();
    assertThat(escaped).isEmpty();
    assertThat(state.get()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "../.., -f, INCONCLUSIVE",
    "../../.., -f, INCONCLUSIVE",
    "../.., -L, GREEN",
    "../../.., -L, GREEN"
  })
  void aLinkInThePlaceOfTheSandboxItselfIsNeverFollowed(
      String own, String when, Verdict verdict, @TempDir Path place) throws IOException {
    Path victim = place.resolve("victim");
    for (String name :
        List.of("0/parent/root/f", "0/tmp/f", "0/outside1/root/f", "parent/root/f", "tmp/f", "f")) {
      Files.createDirectories(victim.resolve(name).getParent());
      Files.writeString(victim.resolve(name), "precious");
    }
    Map<String, Long> before = changeTimes(victim);
    Path sandboxes = Files.createDirectory(place.resolve("sandboxes"));
    String script =
        "own=$(realpath -s $0/"
            + own
            + "); if [ "
            + when
            + " $0/f ]; then mv $own $own.moved && ln -s $1 $own; fi";
    ScenarioReport report =
        search(
            box -> {
              box.file("f", "");
              box.race(Command.of("sh", "-c", script, "{root}", victim.toString()));
              box.file("after", "");
            },
            "sandbox-dir=" + sandboxes);
    // Only a clean run can move it. An attacked one is confined.
    assertThat(report.verdict()).isEqualTo(verdict);
    assertThat(report.reasons()).allMatch(reason -> reason.contains("own directory was moved"));
    assertThat(changeTimes(victim)).isEqualTo(before);
    assertThat(sandboxes).isEmptyDirectory();
  }

  private static Map<String, Long> changeTimes(Path top) {
    Map<String, Long> times = new TreeMap<>();
    Trees.survey(top.toString(), 1000).forEach((name, stat) -> times.put(name, stat.changed()));
    return times;
  }

  /** Counted in runs, since no test may depend on the machine's speed. */
  @Test
  void noHangIsWaitedOutAgainOnceTheBudgetHasEnded() {
    AtomicInteger hangs = new AtomicInteger();
    ScenarioReport report =
        search(
            box -> {
              Path lock = box.file("lock", "");
              box.race(
                  () -> {
                    if (Files.isSymbolicLink(lock)) {
                      hangs.incrementAndGet();
                      new CountDownLatch(1).await();
                    }
                  });
            },
            "budget=2s",
            "timeout=1500ms",
            "reach=contents");
    assertThat(hangs).hasValueBetween(1, 2);
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.reasons()).singleElement().asString().contains("The budget ended");
  }

  @Test
  void harmThatThereIsNoTimeToReplayIsStillReported() {
    AtomicBoolean harmed = new AtomicBoolean();
    ScenarioReport report =
        search(
            box -> {
              Path file = box.file("f", "");
              box.race(
                  Swap.swap("f").beforeStart(),
                  () -> {
                    if (harmed.get()) {
                      new CountDownLatch(1).await();
                    }
                    harmed.set(Files.isSymbolicLink(file));
                    Files.writeString(file, "new");
                  });
            },
            "budget=1s",
            "timeout=4s");
    assertThat(report.verdict()).isEqualTo(Verdict.RED);
    assertThat(Races.errors(report).get(0).caveats())
        .anyMatch(caveat -> caveat.contains("before this could be replayed"));
  }
}
