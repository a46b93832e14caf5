package dev.swaprace;

import static dev.swaprace.Races.harms;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.sandbox.Fixture;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Targets that fall only for a squat of one type, a link of one spelling or a decoy of one age. */
class ParticularDecoysTest {
  private static final int SOCKET = 0140000;
  private static final int FIFO = 0010000;

  private interface Work {
    void on(Path path) throws IOException;
  }

  private static ScenarioReport search(String name, Work work, String... options) {
    ScenarioReport report =
        Races.search(
            box -> {
              box.file("d/f", "text");
              box.race(
                  () -> {
                    Files.isDirectory(box.root().resolve("d"));
                    work.on(box.root().resolve(name));
                  });
            },
            options);
    assertThat(report.reasons()).isEmpty();
    return report;
  }

  private static Set<String> squatted(int type, boolean checksOwner, Work use) throws IOException {
    Object me = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    return harms(
        search(
            "service",
            path -> {
              if (Files.exists(path, NOFOLLOW_LINKS)) {
                Map<String, Object> seen =
                    Files.readAttributes(path, "unix:mode,uid", NOFOLLOW_LINKS);
                if (((Integer) requireNonNull(seen.get("mode")) & 0170000) == type
                    && (!checksOwner || me.equals(seen.get("uid")))) {
                  use.on(path);
                }
              }
            },
            "reach=sticky",
            "moves=squat",
            "depth=1"));
  }

  @Test
  void aSquattedSocketPassesACheckOfItsTypeButNotOfItsOwner() throws IOException {
    Work connect = path -> SocketChannel.open(UnixDomainSocketAddress.of(path)).close();

    assertThat(squatted(SOCKET, false, connect)).containsExactly("error adopt");
    assertThat(squatted(SOCKET, true, connect)).isEmpty();
  }

  @Test
  void aSquattedFifoCountsOnceItIsWrittenOrRead() throws IOException {
    assertThat(squatted(FIFO, false, path -> Files.writeString(path, "secret")))
        .containsExactly("error adopt");
    assertThat(
            squatted(
                FIFO,
                false,
                path -> {
                  try (InputStream in = new FileInputStream(path.toFile())) {
                    assertThat(in.read()).isPositive();
                  }
                }))
        .contains("error adopt");
    assertThat(squatted(FIFO, false, path -> Files.newOutputStream(path).close())).isEmpty();
  }

  /**
   * Follow each link of a chain whose text passes, and look for a planted one that gets through.
   */
  private static List<String> variantsThatPass(Predicate<String> passes) {
    ScenarioReport report =
        search(
            "d/f",
            path -> {
              for (Path at = path; Files.isSymbolicLink(at); ) {
                Path text = Files.readSymbolicLink(at);
                if (!passes.test(text.toString())) {
                  return;
                }
                at = at.resolveSibling(text);
              }
              Files.writeString(path, "new");
            },
            "reach=contents",
            "trust=d",
            "moves=symlink",
            "depth=1");
    return Races.errors(report).stream()
        .flatMap(finding -> finding.example().schedule().actions().stream())
        .filter(action -> action.before() == null)
        .map(Schedule.Action::variant)
        .toList();
  }

  @Test
  void aLinkIsSpelledToPassACheckOfItsText() {
    assertThat(
            variantsThatPass(
                text -> text.contains("..") && !text.startsWith("..") && !text.startsWith("/")))
        .anyMatch(variant -> variant.endsWith("+relative"));
    assertThat(variantsThatPass(text -> !text.contains("..") && !text.startsWith("/")))
        .anyMatch(variant -> variant.endsWith("+through"));
  }

  private static Set<String> deletedIfChanged(Predicate<Instant> when) {
    return harms(
        search(
            "d/f",
            path -> {
              if (when.test(Files.getLastModifiedTime(path, NOFOLLOW_LINKS).toInstant())) {
                Files.delete(path);
              }
            },
            "reach=contents",
            "moves=symlink",
            "depth=1"));
  }

  @Test
  void aDecoyIsMadeOlderAndNewerForCodeThatGoesByAge() {
    assertThat(deletedIfChanged(time -> time.isBefore(Instant.now().minus(Duration.ofDays(30)))))
        .containsExactly("error delete");
    assertThat(deletedIfChanged(time -> time.isAfter(Instant.now())))
        .containsExactly("error delete");
  }

  @Test
  @Tag("bulk")
  void moreOutsideThanCanBeWatchedIsInconclusive() {
    ScenarioReport report =
        Races.search(
            box -> {
              Path outside = box.outside();
              for (int i = 0; i < Fixture.MAX_ENTRIES; i++) {
                Files.createFile(outside.resolve("f" + i));
              }
              box.race(() -> Files.size(outside.resolve("secret")));
            },
            "trust=**",
            "reach=contents");

    assertThat(report.reasons()).anyMatch(reason -> reason.contains("Could not watch {outside}"));
  }
}
