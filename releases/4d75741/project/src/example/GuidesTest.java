package example;

import static dev.swaprace.Swap.fail;
import static dev.swaprace.Swap.swap;
import static dev.swaprace.Swap.swapRoot;
import static dev.swaprace.model.Operation.MKDIR;
import static dev.swaprace.model.Operation.OPEN;
import static dev.swaprace.model.Operation.RENAME;
import static dev.swaprace.model.Operation.STAT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.swaprace.Command;
import dev.swaprace.Outcome;
import dev.swaprace.Sandbox;
import dev.swaprace.Scenario;
import dev.swaprace.Server;
import dev.swaprace.junit.RaceScenarios;
import dev.swaprace.junit.RaceTest;
import dev.swaprace.junit.Raced;
import dev.swaprace.junit.Result;
import dev.swaprace.junit.Swaprace;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.safedir.SafeDir;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java examples of the guides, each made whole. All of them pass. */
@RaceScenarios(value = "races", providers = GuidesTest.Versions.class)
public class GuidesTest {
  public static class Versions implements Scenario.Provider {
    @Override
    public List<Scenario> scenarios() {
      return List.of(
          Scenario.of(
                  "log",
                  box -> {
                    box.file("tree/a", "old");
                    box.race(() -> Log.write(box.root()));
                  })
              .on("checked")
              .expectRed(Harm.OVERWRITE));
    }
  }

  @RaceTest(expectRed = Harm.DELETE, strictRoot = true)
  void assertionsFollowTheRace(Sandbox box) {
    Path kept = box.file("kept", "x");
    Path evicted = box.file("old/a.txt", "x");
    box.directory("empty");
    box.link("alias", "kept");
    box.race(() -> Files.delete(evicted));
    assertTrue(Files.exists(kept));
    box.whenClean(() -> assertFalse(Files.exists(evicted)));
  }

  @RaceTest(expectRed = Harm.CREATE)
  void theRootIsSwapped(Sandbox box) {
    box.race(swapRoot().before(MKDIR, "a"), () -> Files.createDirectory(box.root().resolve("a")));
  }

  @RaceTest(expectRed = Harm.CREATE)
  void theSecondOpenIsSwapped(Sandbox box) {
    Path a = box.file("a", "old");
    box.race(
        swap("a").to(Decoy.DANGLING).before(OPEN, "a", 2),
        () -> Files.writeString(a, Files.readString(a)));
  }

  @RaceTest(expectRed = Harm.OVERWRITE)
  void aSwapIsRestored(Sandbox box) {
    Path a = box.file("a", "old");
    box.race(
        swap("a").before(OPEN, "a").restoreBefore(STAT, "a"),
        () -> Files.isSymbolicLink(Files.writeString(a, "new")));
  }

  @RaceTest(expectRed = Harm.OVERWRITE)
  void aFallbackIsSwapped(Sandbox box) {
    Path a = box.file("a", "old");
    Path tmp = box.file("tmp", "new");
    box.race(
        fail(RENAME, "tmp", "EXDEV").then(swap("a").before(OPEN, "a")),
        () -> {
          try {
            Files.move(tmp, a, StandardCopyOption.ATOMIC_MOVE);
          } catch (IOException acrossMounts) {
            Files.writeString(a, "new");
          }
        });
  }

  @RaceTest(
      reach = Reach.STICKY,
      trust = ".git/**",
      budget = "2m",
      options = "env=LANG=C",
      expectRed = Harm.CREATE)
  void aCommandIsRaced(Sandbox box) {
    box.race(Command.of("xargs", "touch").stdinText("{root}/log"));
  }

  @RaceTest(depth = 1, reach = Reach.CONTENTS, moves = "symlink")
  void aServerIsRaced(Sandbox box) {
    box.file("notes/a.txt", "old");
    Server server = Server.of("python3", "{here}/notes.py", "fixed", "{root}", "{port}");
    Outcome outcome =
        box.race(
            server.serving(
                Command.of("curl", "-sf", "-X", "PUT", "-d", "new", "http://127.0.0.1:{port}/a.txt")));
    box.whenClean(() -> assertTrue(outcome.succeeded()));
  }

  @Test
  @Raced(options = "reach=contents")
  void anOrdinaryTestIsRaced(@TempDir Path directory) throws IOException {
    assertTrue(Files.isDirectory(Log.reserve(directory)));
  }

  @Test
  void aLambdaIsChecked() {
    AtomicInteger runs = new AtomicInteger();
    Result result =
        Swaprace.fixture(Path.of("fixture"))
            .beforeEachRun(runs::incrementAndGet)
            .afterEachRun(root -> assertTrue(Files.exists(root)))
            .swap(swap("tree/a"))
            .with("reach", "contents")
            .check(Log::write);
    assertTrue(runs.get() > 1);
    assertTrue(
        result.findings().stream()
            .anyMatch(
                finding ->
                    finding.harm() == Harm.OVERWRITE
                        && finding.site().contains("Log.java")
                        && finding.id().length() == 8));
  }

  @Test
  void aDirectoryIsPinned(@TempDir Path uploads, @TempDir Path elsewhere) throws IOException {
    try (SafeDir safe =
        SafeDir.isSupported() ? SafeDir.open(uploads) : SafeDir.openUnprotected(uploads)) {
      assertTrue(safe.stopsRaces());
      Path root = safe.asPath();
      Files.createDirectories(root.resolve("a/b"));
      Files.copy(new ByteArrayInputStream(new byte[1]), root.resolve("a/b").resolve("name"));
      Files.move(Files.writeString(elsewhere.resolve("plain"), "text"), root.resolve("plain"));
      safe.replace("plain", out -> out.write('x'));
      safe.removeTree("a");
      assertEquals(List.of("plain"), safe.list());
      assertEquals(1, safe.read("plain").length);
    }
  }
}
