package dev.swaprace.internal.explore;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.AtOnce;
import dev.swaprace.Races;
import dev.swaprace.Scenario;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.finding.FindingCollector;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplorerTest {
  private static final Scenario.Body CHECK_THEN_WRITE =
      box -> {
        Path file = box.file("f", "old");
        box.race(
            () -> {
              if (!Files.isSymbolicLink(file)) {
                Files.writeString(file, "new");
              }
            });
      };

  private static Scenario.Body looksBeforeASafeWrite(int looks) {
    return box -> {
      Path file = box.file("f", "old");
      box.race(
          () -> {
            for (int look = 0; look < looks; look++) {
              Files.exists(file);
            }
            Races.writeNoFollow(file);
          });
    };
  }

  private static ScenarioReport inTurn(SuiteMemory memory, boolean onlySwaps, Scenario.Body body) {
    return inTurn(memory, onlySwaps, body, "reach=contents");
  }

  private static ScenarioReport inTurn(
      SuiteMemory memory, boolean onlySwaps, Scenario.Body body, String reach) {
    SuiteMemory.Turn turn = memory.turn(onlySwaps, Set.of("line"));
    ScenarioReport report =
        Search.run(
            Races.definition(body, reach, "moves=symlink,restore,toggle"),
            new AtOnce(() -> turn),
            Progress.NONE);
    turn.keep(report);
    return report;
  }

  @Test
  void theFirstScheduleIsTheSwapBetweenCheckAndUse() {
    ScenarioReport report = Races.search(CHECK_THEN_WRITE, "reach=contents", "fail-fast=true");

    assertThat(report.schedules()).isEqualTo(1);
    assertThat(Races.errors(report)).map(Finding::flaw).containsExactly(Flaw.DEFEATED_GUARD);
  }

  @Test
  void noMoveIsPlannedInADirectoryThatIsNotThereYet() {
    ScenarioReport report =
        Races.search(
            box -> {
              Path file = box.root().resolve("cache/f");
              box.race(
                  () -> {
                    if (!Files.isRegularFile(file)) {
                      Path temp = Files.createDirectory(file.getParent()).resolve("temp");
                      Files.move(Files.createFile(temp), file, StandardCopyOption.ATOMIC_MOVE);
                    }
                  });
            },
            "moves=toggle");

    assertThat(report.schedules()).isPositive();
    assertThat(report.reasons()).isEmpty();
  }

  @Test
  void aFindingIsHandedOnBeforeTheSearchEnds() {
    AtomicInteger ran = new AtomicInteger();
    Map<String, Integer> confirmed = new HashMap<>();
    ScenarioReport report =
        Search.run(
            Races.definition(CHECK_THEN_WRITE, "reach=contents"),
            new Progress() {
              @Override
              public boolean update(int done, int planned, int errors) {
                ran.set(done);
                return true;
              }

              @Override
              public boolean wantsFindings() {
                return true;
              }

              @Override
              public void confirmed(Finding finding) {
                confirmed.put(finding.id(), ran.get());
              }
            });

    assertThat(confirmed)
        .hasSize(1)
        .allSatisfy((id, after) -> assertThat(after).isLessThan(report.schedules() / 2));
    assertThat(report.findings()).map(Finding::id).containsAll(confirmed.keySet());
  }

  @Test
  void theSchedulesGrowWithThePairsOfLooks() {
    List<ScenarioReport> reports =
        Stream.of(3, 6)
            .map(
                looks ->
                    Races.search(
                        looksBeforeASafeWrite(looks),
                        "reach=contents",
                        "exhaustive=true",
                        "moves=symlink,restore,toggle"))
            .toList();

    assertThat(reports).map(ScenarioReport::verdict).containsOnly(Verdict.GREEN);
    // Six looks make five times as many pairs as three.
    assertThat(reports.get(1).schedules()).isLessThanOrEqualTo(5 * reports.get(0).schedules());
  }

  @Test
  void aLineThatWasSearchedIsNotSearchedAgain() {
    SuiteMemory memory = new SuiteMemory(true, false, site -> true);

    Scenario.Body deletion =
        box -> {
          Path file = box.file("f", "");
          box.race(() -> Files.delete(file));
        };

    assertThat(inTurn(memory, false, deletion).schedules()).isPositive();
    assertThat(inTurn(memory, false, deletion).schedules()).isZero();
  }

  private static ScenarioReport followingLinks(Scenario.Body body) {
    return Search.run(
        Races.definition(body, "reach=contents", "moves=symlink,restore", "follows-links=**"),
        new AtOnce(() -> new SuiteMemory(true, false, site -> true).turn(false, Set.of("line"))),
        Progress.NONE);
  }

  private static void saveSome(Path directory) throws IOException {
    for (String name : List.of("g", "h", "i")) {
      Files.exists(directory.resolve(name));
      Files.writeString(directory.resolve(name), "new");
    }
  }

  /** The listing is safe, and the lines after it follow links anyway. */
  private static Scenario.Body opensAndSaves(boolean lists, boolean whileOpen) {
    return box -> {
      Path directory = box.file("d/f", "old").getParent();
      box.race(
          () -> {
            Object key = Files.getAttribute(directory, "fileKey", NOFOLLOW_LINKS);
            try (var listing = Files.newDirectoryStream(directory)) {
              var opened =
                  ((SecureDirectoryStream<Path>) listing)
                      .getFileAttributeView(BasicFileAttributeView.class);
              if (key.equals(opened.readAttributes().fileKey()) && lists) {
                listing.forEach(entry -> {});
              }
              if (whileOpen) {
                saveSome(directory);
                return;
              }
            }
            saveSome(directory);
          });
    };
  }

  @Test
  void aDecoyThatIsClosedCallsForNoLaterMoves() {
    assertThat(followingLinks(opensAndSaves(true, false)).schedules())
        .isLessThan(followingLinks(opensAndSaves(true, true)).schedules());
  }

  @Test
  void aDirectoryThatIsOpenedAndNotUsedCallsForNoLaterMoves() {
    assertThat(followingLinks(opensAndSaves(false, true)).schedules())
        .isLessThan(followingLinks(opensAndSaves(true, true)).schedules());
  }

  /** The warm-up's name comes up again in each run after the clean ones. */
  @Test
  void aShortRandomNameThatComesUpAgainIsStillRandom() {
    Iterator<String> names =
        Stream.concat(Stream.of("aa", "bb", "cc"), Stream.generate(() -> "aa")).iterator();
    ScenarioReport report =
        Races.search(
            box -> box.race(() -> Files.createDirectory(box.root().resolve(names.next()))),
            "reach=contents",
            "moves=symlink");

    assertThat(report.schedules()).isPositive();
    assertThat(report.reasons()).isEmpty();
  }

  @Test
  void aDecoyThatStaysOpenIsLedPastALaterCheck() {
    ScenarioReport report =
        followingLinks(
            box -> {
              Path file = box.file("d/f", "old");
              box.race(
                  () -> {
                    try (FileChannel channel =
                        FileChannel.open(file, StandardOpenOption.WRITE, NOFOLLOW_LINKS)) {
                      Files.writeString(file.resolveSibling("log"), "new");
                      if (!Files.isSymbolicLink(file.getParent())) {
                        channel.truncate(0);
                      }
                    }
                  });
            });

    assertThat(Races.errors(report)).map(Finding::flaw).contains(Flaw.DEFEATED_GUARD);
  }

  private static Path lockOf(Path file) throws IOException {
    Path real = file.toRealPath();
    return real.resolveSibling(real.getFileName() + ".lock");
  }

  @Test
  void aSharedResolverIsAttackedForEachLineThatBuildsANameFromItsResult() {
    SuiteMemory memory = new SuiteMemory(true, false, site -> true);
    Scenario.Body unlock =
        box -> {
          Path file = box.file("f", "");
          Path held = box.file("f.lock", "");
          box.race(
              () -> {
                if (lockOf(file).equals(held)) {
                  Files.deleteIfExists(held);
                }
              });
        };
    Scenario.Body lock =
        box -> {
          Path file = box.file("f", "");
          box.race(() -> Files.createDirectory(lockOf(file)));
        };

    assertThat(Races.harms(inTurn(memory, false, unlock))).isEmpty();
    assertThat(Races.harms(inTurn(memory, false, lock))).contains("error create");
  }

  private static Scenario.Body writes(boolean resolvesFirst) {
    return box -> {
      Path root = box.file("f", "old").getParent();
      box.race(() -> Races.writeNoFollow((resolvesFirst ? root.toRealPath() : root).resolve("f")));
    };
  }

  @Test
  void aCallerThatNeverResolvesTheRootStandsForNoneThatDoes() {
    SuiteMemory memory = new SuiteMemory(true, false, site -> true);

    assertThat(Races.harms(inTurn(memory, false, writes(false), "reach=root"))).isEmpty();
    assertThat(Races.harms(inTurn(memory, false, writes(true), "reach=root")))
        .contains("warning overwrite");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aGuardThatOnlyATakenNameLeadsToIsRaced(boolean wantsAFile) {
    Scenario.Body body =
        box -> {
          Path file = box.root().resolve("f");
          box.race(
              () -> {
                try {
                  Files.createFile(file);
                } catch (FileAlreadyExistsException taken) {
                  if (wantsAFile
                      ? Files.isRegularFile(file, NOFOLLOW_LINKS)
                      : !Files.isSymbolicLink(file)) {
                    Files.writeString(file, "new");
                  }
                }
              });
        };

    assertThat(Races.errors(inTurn(new SuiteMemory(true, false, site -> true), false, body)))
        .map(Finding::flaw)
        .contains(Flaw.DEFEATED_GUARD);
  }

  @Test
  void firstSwapsStandForNoWholeSearch() {
    SuiteMemory memory = new SuiteMemory(true, false, site -> true);
    int whole =
        inTurn(new SuiteMemory(true, false, site -> true), false, looksBeforeASafeWrite(1))
            .schedules();

    assertThat(inTurn(memory, true, looksBeforeASafeWrite(1)).schedules()).isEqualTo(1);
    assertThat(inTurn(memory, false, looksBeforeASafeWrite(1)).schedules()).isEqualTo(whole);
  }

  @Test
  void aSearchThatWasCutShortStandsForNothing() {
    SuiteMemory memory = new SuiteMemory(true, false, site -> true);
    SuiteMemory.Turn cut = memory.turn(false, Set.of("line"));
    cut.keep(
        Search.run(
            Races.definition(
                looksBeforeASafeWrite(1), "reach=contents", "moves=symlink,restore,toggle"),
            new AtOnce(() -> cut),
            (done, planned, errors) -> false));

    assertThat(inTurn(memory, false, looksBeforeASafeWrite(1)).schedules())
        .isEqualTo(
            inTurn(new SuiteMemory(true, false, site -> true), false, looksBeforeASafeWrite(1))
                .schedules());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onlyARaceThatWasReplayedSparesOtherSearches(boolean replayed) {
    SuiteMemory memory = new SuiteMemory(true, false, site -> true);
    SuiteMemory.Turn turn = memory.turn(false, Set.of("line"));
    ScenarioReport report =
        Search.run(
            Races.definition(CHECK_THEN_WRITE, "reach=contents", "moves=symlink"),
            new AtOnce(() -> turn),
            Progress.NONE);
    List<Finding> cutShort =
        report.findings().stream()
            .map(finding -> finding.withCaveat(FindingCollector.NOT_REPLAYED))
            .toList();

    turn.keep(replayed ? report : report.with(cutShort, List.of()));
    memory.endBatch();

    assertThat(memory.hasRace(Races.errors(report).get(0).site())).isEqualTo(replayed);
  }

  /** The first look must find nothing to remember, and the second a file. */
  @Test
  void twoLooksGetDifferentFalseAnswers() {
    Scenario.Body body =
        box -> {
          Path entry = box.file("d/f", "").getParent();
          box.race(
              () -> {
                boolean known = Files.exists(entry, NOFOLLOW_LINKS);
                if (Files.isRegularFile(entry, NOFOLLOW_LINKS) && !known) {
                  Files.writeString(entry, "new");
                }
              });
        };

    assertThat(Races.harms(Races.search(body, "reach=contents"))).contains("error overwrite");
    assertThat(Races.harms(Races.search(body, "reach=contents", "depth=1")))
        .doesNotContain("error overwrite");
  }

  /** Each name says which of two looks its file gets before the write. */
  private static int firstSwapsOf(String... names) {
    Scenario.Body body =
        box -> {
          List<Path> files = new ArrayList<>();
          for (String name : names) {
            files.add(box.file(name, ""));
          }
          box.race(
              () -> {
                for (Path file : files) {
                  if (file.getFileName().toString().contains("a")) {
                    Files.isSymbolicLink(file);
                  }
                  if (file.getFileName().toString().contains("b")) {
                    Files.isSymbolicLink(file);
                  }
                  Files.writeString(file, "new");
                }
              });
        };
    return inTurn(new SuiteMemory(true, true, site -> true), true, body).schedules();
  }

  @Test
  void aLineThatFollowsLinksGetsASwapForEachCheckAndNotForEachMixture() {
    assertThat(firstSwapsOf("a", "b", "ab")).isEqualTo(2);
  }
}
