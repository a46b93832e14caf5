package dev.swaprace;

import static dev.swaprace.Races.harms;
import static dev.swaprace.Races.search;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Races that the sandbox, or a shortcut of the search, could keep from showing. */
class HiddenRacesTest {
  private static ScenarioReport shell(String script, String... options) {
    return search(box -> box.race(Command.of("sh", "-c", script, "{root}")), options);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 60})
  void aDirectoryKeepsItsAgeInTheRootAndInAMirror(int days, @TempDir Path fixture)
      throws IOException {
    Path aged = Files.createDirectory(fixture.resolve("d"));
    Files.writeString(aged.resolve("f"), "x");
    Instant time = Instant.now().minus(Duration.ofDays(days));
    Files.setLastModifiedTime(aged, FileTime.from(time));
    ScenarioReport report =
        search(
            box ->
                box.race(
                    () -> {
                      Path directory = box.root().resolve("d");
                      if (Duration.between(time, Files.getLastModifiedTime(directory).toInstant())
                              .abs()
                              .toDays()
                          == 0) {
                        Files.delete(directory.resolve("f"));
                      }
                    }),
            "fixture=" + fixture,
            "reach=contents");
    assertThat(Races.errors(report))
        .extracting(finding -> finding.harm() + " " + finding.timing())
        .containsExactly("DELETE PLANTED");
  }

  @ParameterizedTest
  @ValueSource(strings = {"$$", "$(date +%s)", "$(date +%s%3N)", "$(date -u +%Y%m%d-%H%M%S).$$"})
  void aNameMadeOfTheProcessIdOrTheClockCanBeGuessed(String stamp) {
    ScenarioReport report =
        shell("umask 077; f=$0/app." + stamp + "; [ -L $f ] || touch $f", "reach=sticky");
    assertThat(report.reasons()).isEmpty();
    assertThat(harms(report)).contains("error create");
  }

  @Test
  void aRandomNameBesideAProcessIdIsOnlyAWarning() {
    ScenarioReport report = shell("umask 077; echo > $(mktemp -u $0/$$.XXXXXXXX)", "reach=sticky");

    assertThat(report.verdict()).isEqualTo(Verdict.GREEN);
    assertThat(harms(report)).contains("warning create", "warning adopt");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTaskThatWaitsForItsTimeIsPartOfTheRun(boolean inPool) {
    ScenarioReport report =
        search(
            box -> {
              Path file = box.file("d/f", "x");
              box.race(
                  () -> {
                    Files.readAttributes(box.root(), "size");
                    if (inPool) {
                      ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
                      var unused = pool.schedule(file.toFile()::delete, 30, TimeUnit.MILLISECONDS);
                      pool.shutdown();
                    } else {
                      new Timer()
                          .schedule(
                              new TimerTask() {
                                @Override
                                public void run() {
                                  var unused = file.toFile().delete();
                                }
                              },
                              30);
                    }
                  });
            },
            "reach=contents",
            "moves=symlink");
    assertThat(harms(report)).containsExactly("error delete");
  }

  @Test
  void aTargetThatAnAttackSwitchesOffIsInconclusive() {
    AtomicBoolean off = new AtomicBoolean();
    ScenarioReport report =
        search(
            box -> {
              Path file = box.file("f", "x");
              box.race(
                  () -> {
                    off.compareAndSet(false, Files.isSymbolicLink(file));
                    if (!off.get()) {
                      Files.writeString(file, "new");
                    }
                  });
            },
            "reach=contents",
            "moves=symlink");
    assertThat(report.reasons()).anyMatch(reason -> reason.startsWith("After the attacks"));
  }

  @Test
  void oneTimeWorkAtASiteThatOtherWorkSharesIsInconclusive() {
    Deque<String> once = new ArrayDeque<>(List.of("init"));
    ScenarioReport report =
        search(
            box ->
                box.race(
                    () -> {
                      once.add("each");
                      while (!once.isEmpty()) {
                        Races.writeNoFollow(box.root().resolve(once.remove()));
                      }
                    }));
    assertThat(report.reasons()).singleElement().asString().contains("in its first run");
  }

  @ParameterizedTest
  @ValueSource(strings = {"allow=create:**/lock", "accepted=/dev/null"})
  void aHarmThatMayNotCountDoesNotEndTheSearchAtDepthOne(String option) {
    ScenarioReport report =
        search(
            box -> {
              Path directory = box.file("d/f", "x").getParent();
              box.race(
                  () -> {
                    try (var stream = Files.newDirectoryStream(directory)) {
                      var held = (SecureDirectoryStream<Path>) stream;
                      held.newByteChannel(
                              Path.of("lock"),
                              Set.of(StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW))
                          .close();
                      if (!Files.isSymbolicLink(directory)) {
                        held.deleteFile(Path.of("f"));
                      }
                    }
                  });
            },
            option,
            "reach=contents");
    assertThat(harms(report)).contains("error delete");
  }

  @Test
  void aTargetThatListsALinkedRootAndThenRefusesItDoesNotTrustIt() {
    ScenarioReport report =
        search(
            box -> {
              Path file = box.file("f", "x");
              box.race(
                  () -> {
                    if (box.root().toFile().list() != null && !Files.isSymbolicLink(box.root())) {
                      Files.delete(file);
                    }
                  });
            });
    assertThat(harms(report)).contains("error delete");
  }

  @Test
  void aReadOfAnEmptyFileShowsThroughItsParent() {
    ScenarioReport report =
        search(
            box -> {
              Path file = box.file("d/f", "");
              box.race(
                  () -> {
                    try (FileChannel in = FileChannel.open(file, NOFOLLOW_LINKS)) {
                      in.transferTo(
                          0, in.size(), Channels.newChannel(OutputStream.nullOutputStream()));
                    }
                  });
            },
            "reach=contents");
    assertThat(harms(report)).contains("error read");
  }

  @Test
  void aLoopThatNeverEndsIsBlamedOnItsEntryAndRestoredOnlyAFewTimes() {
    ScenarioReport report =
        shell(
            "test -d $0; until mkdir $0/lock; do :; done",
            "reach=contents",
            "moves=symlink,restore",
            "timeout=300ms");
    assertThat(report.schedules()).isLessThan(40);
    assertThat(report.findings())
        .filteredOn(finding -> finding.harm() == Harm.HANG)
        .singleElement()
        .satisfies(finding -> assertThat(finding.site().label()).contains("mkdir"));
  }
}
