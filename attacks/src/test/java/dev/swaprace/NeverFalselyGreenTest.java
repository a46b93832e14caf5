package dev.swaprace;

import static dev.swaprace.Races.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import jnr.ffi.LibraryLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NeverFalselyGreenTest {
  /** These take paths, and the interceptor does not know them, as with any JNI library. */
  public interface Unknown {
    long fopen(String path, String mode);

    int fclose(long file);
  }

  private static void assertInconclusive(String reason, Scenario.Body body, String... options) {
    ScenarioReport report = search(body, options);
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.reasons().get(0)).contains(reason);
  }

  private static boolean touch(Sandbox box) {
    return Files.exists(box.root().resolve("a"));
  }

  @Test
  void aTargetThatNeverTouchesTheRoot() {
    assertInconclusive(
        "never touched the root", box -> box.race(() -> Files.exists(Path.of("/proc/self"))));
  }

  @Test
  void aScenarioThatNeverRaces() {
    assertInconclusive("never ran a target", box -> box.file("a", ""));
  }

  @Test
  void aCleanRunThatThrows() {
    assertInconclusive(
        "threw NoSuchFileException: <root>/a",
        box -> box.race(() -> Files.delete(box.root().resolve("a"))));
  }

  @Test
  void aCleanRunThatFailsItsCheckOfSuccess() {
    assertInconclusive(
        "failed its own assertion",
        box -> {
          box.race(() -> touch(box));
          box.whenClean(() -> assertThat(box.root()).isNotEmptyDirectory());
        });
  }

  @Test
  void aTriggerThatNeverFires() {
    assertInconclusive(
        "never fired. Closest calls: mkdir b at NeverFalselyGreenTest.java:",
        box ->
            box.race(
                Swap.swapRoot().before(Operation.MKDIR, "a"),
                () -> Files.createDirectory(box.root().resolve("b"))));
  }

  @Test
  void aScriptedEntryThatNoCallLooksUp() {
    assertInconclusive("No call looks up b", box -> box.race(Swap.swap("b"), () -> touch(box)));
  }

  @Test
  void aTargetThatStartsAProcess() {
    assertInconclusive(
        "starts a process (true)",
        box ->
            box.race(
                () -> {
                  touch(box);
                  new ProcessBuilder("true").start().waitFor();
                }));
  }

  @Test
  void aTargetThatStartsAProcessOnlyUnderAttack() {
    assertInconclusive(
        "starts a process",
        box ->
            box.race(
                () -> {
                  if (touch(box)) {
                    new ProcessBuilder("true").start().waitFor();
                  }
                }));
  }

  @ParameterizedTest
  @CsvSource({"new,w", "old,r"})
  void nativeCodeThatReachesTheRootUnseen(String name, String mode) {
    Unknown c = LibraryLoader.create(Unknown.class).load("c");
    assertInconclusive(
        "<root>/" + name + " was opened or changed with no intercepted call",
        box -> {
          box.file("old", "");
          box.race(
              () -> {
                touch(box);
                c.fclose(c.fopen(box.root() + "/" + name, mode));
              });
        });
  }

  @Test
  void aBudgetThatEndsFirst() {
    assertInconclusive("The budget ended", box -> box.race(() -> touch(box)), "budget=1ms");
  }

  @Test
  void aCacheThatHidesCallsAfterTheFirstRun() {
    AtomicBoolean warm = new AtomicBoolean();
    assertInconclusive(
        "never made again",
        box ->
            box.race(
                () -> {
                  touch(box);
                  if (!warm.getAndSet(true)) {
                    Files.writeString(box.root().resolve("cache"), "");
                  }
                }));
  }

  @Test
  void aTargetThatTakesAnotherBranchOnEachRun() {
    AtomicInteger runs = new AtomicInteger();
    assertInconclusive(
        "behaves differently on each run",
        box ->
            box.race(
                () -> {
                  touch(box);
                  if (runs.incrementAndGet() % 2 == 0) {
                    Files.writeString(box.root().resolve("sometimes"), "");
                  }
                }));
  }

  @Test
  void workOnAThreadThatTheTargetDidNotJoinIsStillAttacked() {
    assertThat(
            search(
                    box ->
                        box.race(
                            () -> {
                              Thread late =
                                  new Thread(
                                      () -> {
                                        LockSupport.parkNanos(5_000_000);
                                        try {
                                          Files.writeString(box.root().resolve("late"), "");
                                        } catch (IOException refused) {
                                          /* Under attack. */
                                        }
                                      });
                              late.setDaemon(false);
                              late.start();
                            }),
                    "moves=symlink")
                .verdict())
        .isEqualTo(Verdict.RED);
  }
}
