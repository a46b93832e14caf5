package dev.swaprace;

import static dev.swaprace.Races.errors;
import static dev.swaprace.Races.harms;
import static dev.swaprace.Races.search;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.LineNames;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Timing;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchTest {
  private static Scenario.Body deletion(int files) {
    return box -> {
      for (int i = 0; i < files; i++) {
        box.file("tree/sub/" + i, "x");
      }
      box.race(() -> Races.walkAndDelete(box.root().resolve("tree")));
    };
  }

  private static void write(Sandbox box) {
    Path file = box.file("a/f", "old");
    box.race(() -> Races.writeNoFollow(file));
  }

  private static void checkOpenCheckWrite(Sandbox box) {
    Path file = box.file("f", "old");
    box.race(
        () -> {
          if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            throw new IOException("not a file");
          }
          try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
              throw new IOException("not a file");
            }
            channel.write(ByteBuffer.wrap(new byte[] {1}));
          }
        });
  }

  @Test
  void aWalkThenDeleteIsARaceWithItsCheckAndUseLines() {
    Finding finding =
        errors(search(deletion(2))).stream()
            .filter(each -> each.harm() == Harm.DELETE)
            .findFirst()
            .orElseThrow();
    assertThat(finding.timing()).isEqualTo(Timing.RACE);
    assertThat(finding.needs()).startsWith("write access to <root>");
    List<Example.Event> timeline = finding.example().timeline();
    assertThat(timeline)
        .extracting(Example.Event::part)
        .startsWith(Example.Part.CHECK, Example.Part.MOVE, Example.Part.USE);
    assertThat(List.of(timeline.get(0), timeline.get(2)))
        .allSatisfy(event -> assertThat(event.site().label()).matches("Races.java:\\d+"));
  }

  @Test
  void oneCauseKeepsItsIdWithMoreFilesAndMoreJobs() {
    assertThat(errors(search(deletion(12), "jobs=2", "depth=1")))
        .extracting(Finding::id)
        .isNotEmpty()
        .isEqualTo(errors(search(deletion(1))).stream().map(Finding::id).toList());
  }

  @Test
  void aSecondCheckHoldsAtDepthOneAndFallsAtDepthTwo() {
    assertThat(search(SearchTest::checkOpenCheckWrite, "depth=1").verdict())
        .isEqualTo(Verdict.GREEN);
    assertThat(errors(search(SearchTest::checkOpenCheckWrite)))
        .singleElement()
        .satisfies(
            finding ->
                assertThat(finding.example().schedule().label())
                    .isEqualTo("symlink:mirror f before open f, then restore f before stat f #2"));
  }

  @Test
  void eachFindingReplaysAHundredTimesOfAHundred() {
    for (Scenario.Body body :
        List.<Scenario.Body>of(deletion(2), SearchTest::checkOpenCheckWrite)) {
      assertThat(errors(search(body)))
          .isNotEmpty()
          .allSatisfy(
              finding ->
                  assertThat(Search.replay(Races.definition(body), finding, 100).notes())
                      .contains("The harm came back in 100 of 100 replays."));
    }
  }

  @Test
  void aHarmThatNeedsNoTimingIsPlanted() {
    assertThat(errors(search(SearchTest::write)))
        .extracting(Finding::timing)
        .containsOnly(Timing.PLANTED);
  }

  @Test
  void trustAndAllowTakeAwayOnlyWhatTheyName() {
    assertThat(search(SearchTest::write, "trust=a/**").verdict()).isEqualTo(Verdict.GREEN);
    assertThat(search(SearchTest::write, "trust=b/**").verdict()).isEqualTo(Verdict.RED);
    assertThat(errors(search(SearchTest::write, "allow=create:a/**")))
        .extracting(Finding::harm)
        .containsExactly(Harm.OVERWRITE);
  }

  @ParameterizedTest
  @CsvSource({
    "sticky,",
    "contents,",
    "root,the parent of <root>",
    "ancestors,the parent of <root>"
  })
  void theReachBoundsWhatIsSwapped(String reach, String needs) {
    ScenarioReport report =
        search(
            box -> {
              Path file = box.file("f", "old");
              box.race(() -> Races.writeNoFollow(file));
            },
            "reach=" + reach,
            "strict-root=true",
            "moves=symlink");
    assertThat(
            report.findings().stream()
                .filter(finding -> finding.harm() == Harm.OVERWRITE)
                .map(Finding::needs))
        .isEqualTo(needs == null ? List.of() : List.of("write access to " + needs));
  }

  @Test
  void refusingALinkAtTheRootDoesNotCoverItsAncestors() {
    Scenario.Body body =
        box -> {
          Path file = box.file("f", "old");
          box.race(() -> Races.writeNoFollow(file));
        };
    assertThat(errors(search(body, "reach=ancestors", "strict-root=true", "trust=.")))
        .extracting(Finding::needs)
        .containsOnly("write access to a directory above the parent of <root>");
  }

  @Test
  void aTrustedRootIsANoteUntilTheTargetHasResolvedIt() {
    ScenarioReport plain =
        search(
            box -> box.race(() -> Races.writeNoFollow(box.root().resolve("f"))), "moves=symlink");
    assertThat(harms(plain)).isEmpty();
    assertThat(plain.notes()).singleElement().asString().contains("trusts its root path");
    assertThat(
            harms(
                search(
                    box ->
                        box.race(() -> Races.writeNoFollow(box.root().toRealPath().resolve("f"))),
                    "moves=symlink")))
        .containsExactly("warning create");
  }

  @Test
  void aTargetThatQuietlyRefusesALinkedRootDoesNotTrustIt() {
    assertThat(
            harms(
                search(
                    box ->
                        box.race(
                            () -> {
                              if (!Files.isSymbolicLink(box.root())) {
                                Races.writeNoFollow(box.root().resolve("f"));
                              }
                            }),
                    "moves=symlink")))
        .containsExactly("error create");
  }

  @Test
  void aRandomNameCanBeAttackedOnlyOnceItHasExisted() {
    assertThat(
            search(
                    box ->
                        box.race(
                            () ->
                                Files.writeString(
                                    box.root().resolve(UUID.randomUUID().toString()), "x")))
                .verdict())
        .isEqualTo(Verdict.GREEN);
    assertThat(
            harms(
                search(
                    box ->
                        box.race(
                            () ->
                                Files.writeString(Files.createTempFile(box.root(), "", ""), "x")))))
        .contains("error overwrite");
  }

  @Test
  void aNameWithATimeInItIsStillAttackedAfterTheTimeChanges() {
    AtomicInteger runs = new AtomicInteger();
    ScenarioReport report =
        search(
            box -> {
              String name = "log-" + (1000 + runs.incrementAndGet() / 5);
              box.race(() -> Files.writeString(box.root().resolve(name), "x"));
            },
            "reach=contents");
    assertThat(report.reasons()).isEmpty();
    assertThat(harms(report)).contains("error overwrite");
  }

  @Test
  void anAssertionIsOneFindingAndSeesTheMovesUndone() {
    Set<Boolean> undone = new HashSet<>();
    ScenarioReport report =
        search(
            box -> {
              Path mine = box.file("mine", "kept");
              Path flag = box.file("keep", "");
              box.race(
                  () -> {
                    if (!Files.exists(flag)) {
                      Files.delete(mine);
                    }
                  });
              undone.add(Files.isRegularFile(flag, NOFOLLOW_LINKS));
              assertThat(mine).exists();
            },
            "reach=contents");
    assertThat(errors(report))
        .singleElement()
        .satisfies(
            finding ->
                assertThat(finding.harm() + finding.site().label())
                    .startsWith("ASSERTIONSearchTest.java:"));
    assertThat(undone).containsExactly(true);
  }

  @Test
  void shardsSplitTheSchedulesBetweenThem() {
    List<Integer> parts =
        Stream.of("1/3", "2/3", "3/3")
            .map(shard -> search(deletion(2), "shard=" + shard).schedules())
            .toList();
    int whole = search(deletion(2)).schedules();
    assertThat(parts).allMatch(part -> part > 0 && part < whole * 2 / 3);
    // No shard knows what the others have seen, so some schedules of several moves run twice.
    assertThat(parts.stream().mapToInt(part -> part).sum()).isBetween(whole, whole * 3 / 2);
  }

  @Test
  void anIdSurvivesLinesThatOnlyMove() {
    IntFunction<Site> at =
        line ->
            new Site(
                "A.java:" + line, List.of(new Frame("A", "lambda$run$" + line, "A.java", line)));
    LineNames before = new LineNames("s", List.of(at.apply(10), at.apply(12)));
    assertThat(before.of("delete", at.apply(12)))
        .isEqualTo(
            new LineNames("s", List.of(at.apply(40), at.apply(47))).of("delete", at.apply(47)))
        .isNotEqualTo(before.of("delete", at.apply(10)));
  }

  @Test
  void writesOutsideTheRootAreNotedWithTheWayToTestThem() {
    assertThat(
            search(
                    box ->
                        box.race(Command.of("sh", "-c", "test -e $0/a; echo > $HOME/x", "{root}")))
                .notes())
        .anyMatch(note -> note.contains("--env 'HOME={root}'"));
  }
}
