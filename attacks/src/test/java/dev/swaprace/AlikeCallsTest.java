package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Let a few alike calls stand for the rest, and never for one that differs. */
class AlikeCallsTest {
  private interface Item {
    void work(Path path, int number) throws IOException;
  }

  /** Work on f0, f1 and so on. */
  private static Scenario.Body loop(int items, Item item) {
    return box -> {
      IntStream.range(0, items).forEach(number -> box.file("f" + number, "old"));
      box.race(
          () -> {
            for (int number = 0; number < items; number++) {
              item.work(box.root().resolve("f" + number), number);
            }
          });
    };
  }

  private static void write(Path file, boolean follows) throws IOException {
    OpenOption[] options =
        follows
            ? new OpenOption[] {StandardOpenOption.WRITE}
            : new OpenOption[] {StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS};
    Files.write(file, new byte[] {'x'}, options);
  }

  /** Open the file, and write to it unless it turns out to be another than its name holds. */
  private static void writeIfSame(Path file, boolean heeded) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      if (!Files.isSymbolicLink(file) || !heeded) {
        channel.write(ByteBuffer.allocate(1));
      }
    }
  }

  private static ScenarioReport search(Scenario.Body body, String... options) {
    ScenarioReport report =
        Races.search(
            body,
            Stream.concat(Stream.of("reach=contents", "moves=symlink"), Stream.of(options))
                .toArray(String[]::new));
    assertThat(report.reasons()).isEmpty();
    return report;
  }

  private static List<String> movedEntries(ScenarioReport report) {
    return Races.errors(report).stream()
        .map(finding -> finding.example().schedule().actions().get(0).entry().text())
        .distinct()
        .toList();
  }

  @Test
  void aSearchGrowsWithTheCodeAndCountsWhatItLeftOut() {
    Item safe = (file, number) -> write(file, false);
    ScenarioReport few = search(loop(10, safe));
    ScenarioReport many = search(loop(100, safe));
    ScenarioReport all = search(loop(10, safe), "exhaustive=true");

    assertThat(List.of(few, many, all)).allMatch(report -> report.verdict() == Verdict.GREEN);
    assertThat(many.schedules()).isEqualTo(few.schedules());
    assertThat(all.coverage().represented()).isZero();
    assertThat(few.schedules() + few.coverage().represented()).isEqualTo(all.schedules());
    assertThat(
            few.coverage().map().stream()
                .skip(1)
                .map(row -> row.cells().get(row.cells().size() - 1))
                .filter(cell -> cell.ran() > 0)
                .map(cell -> cell.entry().text()))
        .containsExactly("f0", "f5", "f9");
  }

  @Test
  void oneCallAmong200ThatDiffersInAFlagIsFound() {
    assertThat(movedEntries(search(loop(200, (file, number) -> write(file, number == 71)))))
        .containsExactly("f71");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 19})
  void aBugThatNoCallShowsIsFoundInTheFirstAndTheLastItem(int odd) {
    assertThat(movedEntries(search(loop(20, (file, number) -> writeIfSame(file, number != odd)))))
        .containsExactly("f" + odd);
  }

  @Test
  void oneBetweenTakesTheExhaustiveSearch() {
    Scenario.Body body = loop(20, (file, number) -> writeIfSame(file, number != 3));

    assertThat(search(body).verdict()).isEqualTo(Verdict.GREEN);
    assertThat(movedEntries(search(body, "exhaustive=true"))).containsExactly("f3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"f3.lock", "special", ".f3"})
  void aNameThatStandsOutIsTried(String odd) {
    List<String> names =
        IntStream.range(0, 20).mapToObj(number -> number == 3 ? odd : "f" + number).toList();
    ScenarioReport report =
        search(
            box -> {
              names.forEach(name -> box.file(name, "old"));
              box.race(
                  () -> {
                    for (String name : names) {
                      writeIfSame(box.root().resolve(name), !name.equals(odd));
                    }
                  });
            });

    assertThat(movedEntries(report)).containsExactly(odd);
  }

  @Test
  void anItemThatLacksTheCheckAfterItsUseIsFound() {
    ScenarioReport report =
        search(
            loop(
                20,
                (file, number) -> {
                  try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                    if (number == 3 || !Files.isSymbolicLink(file)) {
                      channel.write(ByteBuffer.allocate(1));
                    }
                  }
                }));

    assertThat(movedEntries(report)).containsExactly("f3");
  }

  @Test
  void anItemForWhichTheHarmIsNotAllowedIsFound() {
    assertThat(
            movedEntries(
                search(
                    loop(20, (file, number) -> write(file, true)),
                    Stream.concat(
                            Stream.of("allow=overwrite:f1?"),
                            IntStream.range(0, 10)
                                .filter(number -> number != 3)
                                .mapToObj(number -> "allow=overwrite:f" + number))
                        .toArray(String[]::new))))
        .containsExactly("f3");
  }

  @Test
  void aDirectoryIsToldApartByWhatIsDoneBelowItsDescriptor() {
    Python.assertErrors(
        Races.search(
            box -> {
              IntStream.range(0, 12).forEach(number -> box.file("d" + number + "/f", "old"));
              box.race(
                  Command.of(
                      "/usr/bin/python3",
                      "-ISc",
                      """
                      import os, sys
                      for n in range(12):
                          d = os.open(sys.argv[1] + '/d%d' % n, os.O_DIRECTORY)
                          os.stat('f', dir_fd=d, follow_symlinks=False)
                          if n == 3:
                              os.unlink('f', dir_fd=d)
                      """,
                      "{root}"));
            },
            "reach=contents",
            "moves=symlink",
            "depth=1",
            "jobs=2"),
        "delete");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "if n == 3: os.ftruncate(f, 0) | overwrite",
        "if n == 3: os.fchmod(f, 0o600) | attributes",
        "if n == 3 or os.fstat(f).st_ino == seen.st_ino: os.write(f, b'x') | overwrite"
      })
  void anItemIsToldApartByWhatIsDoneToItsDescriptor(String use, String harm) {
    Python.assertErrors(
        Races.search(
            box -> {
              IntStream.range(0, 8).forEach(number -> box.file("f" + number, "old"));
              box.race(
                  Command.of(
                      "/usr/bin/python3",
                      "-ISc",
                      """
                      import os, sys
                      for n in range(8):
                          path = sys.argv[1] + '/f%d' % n
                          seen = os.lstat(path)
                          f = os.open(path, os.O_WRONLY)
                      """
                          + "    "
                          + use,
                      "{root}"));
            },
            "reach=contents",
            "moves=symlink",
            "depth=1",
            "jobs=2"),
        harm);
  }

  @Test
  void withNoLineEachEntryKeepsItsOwnFinding() {
    Scenario.Body body =
        box ->
            box.race(
                Command.of(
                    "/bin/sh", "-c", "for n in 1 2 3 4 5 6; do : >\"$0/f$n\"; done", "{root}"));

    assertThat(Races.errors(search(body, "no-stacks=true")).stream().map(Finding::id))
        .containsExactlyElementsOf(
            Races.errors(search(body, "no-stacks=true", "exhaustive=true")).stream()
                .map(Finding::id)
                .toList())
        .hasSizeGreaterThanOrEqualTo(6);
  }

  @Test
  void shardsAddUpToTheWholeSearch() {
    Scenario.Body body = loop(12, (file, number) -> writeIfSame(file, number != 11));
    ScenarioReport whole = search(body);
    List<ScenarioReport> shards =
        Stream.of(1, 2, 3).map(shard -> search(body, "shard=" + shard + "/3")).toList();

    assertThat(shards.stream().mapToInt(ScenarioReport::schedules).sum())
        .isEqualTo(whole.schedules());
    assertThat(shards.stream().mapToInt(shard -> shard.coverage().represented()).sum())
        .isEqualTo(whole.coverage().represented())
        .isPositive();
    assertThat(
            shards.stream()
                .flatMap(shard -> Races.errors(shard).stream())
                .map(Finding::id)
                .distinct())
        .containsExactlyInAnyOrderElementsOf(
            Races.errors(whole).stream().map(Finding::id).toList());
  }

  @Test
  void aMirrorHoldsWhatOnlyAnAttackedRunGoesTo() {
    ScenarioReport report =
        search(
            box -> {
              IntStream.range(0, 40).forEach(number -> box.file("d/old/f" + number, "old"));
              box.file("d/new/f", "new");
              Path top = box.root().resolve("d");
              box.race(
                  () -> {
                    // It cleans up only where it sees a link, and only if all 40 files are there.
                    if (Files.exists(top.resolve("new/f"))
                        && Files.isSymbolicLink(top)
                        && IntStream.range(0, 40)
                            .allMatch(number -> Files.exists(top.resolve("old/f" + number)))) {
                      Files.delete(top.resolve("old/f39"));
                    }
                  });
            },
            "depth=1");

    assertThat(Races.harms(report)).containsExactly("error delete");
  }
}
