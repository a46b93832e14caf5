package dev.swaprace;

import static dev.swaprace.Races.search;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.linux.Daemons;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import jnr.ffi.LibraryLoader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
                    Files.createDirectory(box.root().resolve("sometimes"));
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          if [ -d $0/tre ]; then rm -r $0/tre/*; fi   | tree/a | The nearest name in the fixture is "tree"
          if [ -d $0/tree ]; then rm -r $0/tree/*; fi |        | The root is empty
          rm -f $0/logs/x.lgo                         | logs/x.log | The nearest name in the fixture is "logs/x.log"
          mv $0/tree $0/old 2>&1; :                   |        | Every name that the target looked up in the root was missing
          find $0 -mindepth 1 -delete                 |        | only opened the root, which is empty
          """)
  void aTargetThatFindsNothingToWorkOn(String script, String file, String reason) {
    ScenarioReport report =
        search(
            box -> {
              if (file != null) {
                box.file(file, "");
              }
              box.race(Command.of("sh", "-c", script, "{root}"));
            },
            "moves=fifo");
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.reasons()).singleElement().asString().contains(reason);
  }

  @Test
  void aNameThatIsMissingBelowADirectoryThatWasFoundIsNoted() {
    ScenarioReport report =
        search(
            box -> {
              box.file("tree/sub/a", "");
              box.race(Command.of("sh", "-c", "[ -d $0/tree ] && ! [ -e $0/tree/sbu ]", "{root}"));
            });
    assertThat(report.verdict()).isEqualTo(Verdict.GREEN);
    assertThat(report.notes())
        .anyMatch(note -> note.contains("missed tree/sbu") && note.contains("\"tree/sub\""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"daemon", "old pool", "old timer", "common pool"})
  void workThatIsLeftToAnyOtherThreadIsStillAttacked(String where) throws Exception {
    ScheduledExecutorService pool = Executors.newSingleThreadScheduledExecutor();
    pool.submit(() -> {}).get();
    Executor executor =
        switch (where) {
          case "daemon" -> task -> Daemons.start("late", task);
          case "old pool" -> pool;
          case "old timer" ->
              task -> {
                var unused = pool.schedule(task, 30, TimeUnit.MILLISECONDS);
              };
          default -> ForkJoinPool.commonPool();
        };
    try {
      assertThat(
              Races.harms(
                  search(
                      box ->
                          box.race(
                              () -> {
                                Files.createDirectory(box.root().resolve("made"));
                                executor.execute(
                                    () -> {
                                      LockSupport.parkNanos(30_000_000);
                                      LockSupport.parkNanos(30_000_000);
                                      try {
                                        Files.writeString(box.root().resolve("late"), "");
                                      } catch (IOException refused) {
                                        /* Under attack. */
                                      }
                                    });
                              }),
                      "moves=symlink",
                      "reach=contents",
                      "depth=1")))
          .contains("error create");
    } finally {
      pool.shutdown();
    }
  }

  @Test
  @Tag("slow")
  void harmAfterAFloodOfAllowedReads() {
    assertThat(
            Races.harms(
                search(
                    box -> {
                      Path file = box.file("d/f", "text");
                      box.race(
                          Swap.swap("d").beforeStart(),
                          () -> {
                            for (int i = 0; i < 20_000; i++) {
                              Files.readString(file);
                            }
                            Files.delete(Files.createFile(file.resolveSibling("brief")));
                          });
                    },
                    "allow=read:**",
                    "timeout=2m")))
        .containsExactly("error create");
  }

  @Test
  void runningOutOfMemoryUnderAttackIsNoRefusal() {
    assertInconclusive(
        "ran out of memory",
        box ->
            box.race(
                () -> {
                  if (Files.isSymbolicLink(box.root().resolve("a"))) {
                    throw new OutOfMemoryError("Java heap space");
                  }
                  Files.createDirectory(box.root().resolve("b"));
                }));
  }

  @Test
  void aPathThatLacksItsSlashMissesTheRoot() {
    assertInconclusive(
        "never touched the root",
        box -> {
          box.file("tree/a", "");
          box.race(Command.of("rm", "-rf", "{root}tree"));
        });
  }

  /** Trust a cached file in a shared directory if it has the right size. */
  private static Scenario.Body caching(int mebibytes) {
    return box ->
        box.race(
            () -> {
              Path file = box.root().resolve("model");
              long size = (long) mebibytes << 20;
              if (!Files.isRegularFile(file, NOFOLLOW_LINKS) || Files.size(file) != size) {
                try (var out = Files.newByteChannel(file, CREATE_NEW, WRITE)) {
                  out.position(size - 1).write(ByteBuffer.allocate(1));
                }
              }
              try (var in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
                in.read();
              }
            });
  }

  @Test
  void aLargeSquatIsTriedAndOneThatIsTooLargeIsInconclusive() {
    String[] options = {"reach=sticky", "moves=squat", "depth=1"};
    assertThat(Races.harms(search(caching(17), options))).contains("error adopt");
    assertInconclusive("more than 64 MiB", caching(65), options);
  }

  @Test
  void aFallbackThatIsUnsafeOnlyAfterManyTries() {
    assertThat(
            Races.harms(
                search(
                    box -> {
                      Path file = box.file("f", "");
                      box.race(
                          () -> {
                            for (int tries = 0; tries < 6; tries++) {
                              try {
                                Files.newByteChannel(file, WRITE, NOFOLLOW_LINKS).close();
                                return;
                              } catch (IOException link) {
                                // It tries again.
                              }
                            }
                            Files.delete(file);
                            Files.writeString(file, "new");
                          });
                    },
                    "reach=contents",
                    "moves=symlink")))
        .contains("error overwrite");
  }
}
