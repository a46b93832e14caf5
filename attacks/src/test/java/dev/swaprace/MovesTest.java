package dev.swaprace;

import static dev.swaprace.Races.harms;
import static dev.swaprace.Races.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MovesTest {
  /** Stands for a user's own move, found through META-INF/services. */
  public static final class Empty implements Move {
    @Override
    public String name() {
      return "empty-out";
    }

    @Override
    public boolean byDefault() {
      return false;
    }

    @Override
    public List<String> variants(Opening opening) {
      return opening.kind() == Kind.FILE && opening.operation().isPresent()
          ? List.of("")
          : List.of();
    }

    @Override
    public boolean apply(String variant, Entry entry) {
      return entry.replaceWith(Kind.FILE);
    }
  }

  private static ScenarioReport shell(String script, String... options) {
    return search(
        box -> {
          box.file("a/b/f", "old");
          box.file("a/g", "old");
          box.race(Command.of("sh", "-c", script).cwd("{root}"));
        },
        options);
  }

  @Test
  void writingThroughAHardLinkIsAWarningAndReadingOrUnlinkingItIsNot() {
    assertThat(harms(shell("echo new > a/g", "moves=hardlink")))
        .containsExactly("warning overwrite");
    assertThat(harms(shell("chmod 644 a/g", "moves=hardlink")))
        .containsExactly("warning attributes");
    assertThat(harms(shell("cat a/g && mv a/g a/h && rm a/h", "moves=hardlink"))).isEmpty();
    assertThat(
            harms(
                search(
                    box -> box.race(() -> Races.writeNoFollow(box.root().resolve("f"))),
                    "moves=hardlink")))
        .containsExactly("warning overwrite");
  }

  @Test
  void aSquattedNameIsAdoptedUnlessItIsCreatedExclusively() {
    assertThat(
            harms(
                shell("umask 077; mkdir -p work && echo > work/f", "reach=sticky", "moves=squat")))
        .containsExactly("error adopt");
    assertThat(harms(shell("umask 077; mkdir work && echo > work/f", "reach=sticky"))).isEmpty();
    assertThat(
            harms(
                search(
                    box -> box.race(() -> Races.writeNoFollow(box.root().resolve("f"))),
                    "reach=sticky",
                    "moves=squat")))
        .contains("error adopt");
  }

  @Test
  void aReadableTempFileIsExposedEvenIfItIsGoneByTheEnd() {
    assertThat(harms(shell("umask 022; set -C; echo > t; rm t", "reach=sticky", "moves=move-out")))
        .containsExactly("warning exposed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cat f", "echo > f", "read -r x <> f || :", "in process"})
  void aBlockOnAFifoIsReleasedWithoutTheTimeOut(String script) {
    assertThat(
            harms(
                search(
                    box -> {
                      Path file = box.file("f", "old");
                      Outcome outcome =
                          script.equals("in process")
                              ? box.race(() -> Files.readString(file))
                              : box.race(Command.of("sh", "-c", script).cwd("{root}"));
                      assertThat(outcome.timedOut()).isFalse();
                    },
                    "moves=fifo")))
        .containsExactly("warning hang");
  }

  @Test
  void climbingOutOfAMovedDirectoryIsHarmAndWorkingInItIsNot() {
    assertThat(harms(shell("cd a/b && cd -P .. && rm g", "moves=move-out")))
        .containsExactly("error delete");
    assertThat(harms(shell("cd a/b && test -d .. && rm f && echo > new", "moves=move-out")))
        .isEmpty();
    assertThat(
            harms(
                search(
                    box -> {
                      box.file("a/b/f", "old");
                      box.file("a/g", "old");
                      box.race(
                          () -> {
                            try (var held = Files.newDirectoryStream(box.root().resolve("a/b"))) {
                              ((SecureDirectoryStream<Path>) held).deleteFile(Path.of("../g"));
                            }
                          });
                    },
                    "moves=move-out")))
        .containsExactly("error delete");
  }

  @Test
  void anInjectedFailureReachesACommandsFallback() {
    ScenarioReport report =
        search(
            box -> {
              box.file("from", "new");
              box.directory("dir");
              box.race(
                  Swap.fail(Operation.LINK, "dir/to", "EXDEV")
                      .then(Swap.swap("dir").before(Operation.OPEN, "dir/to")),
                  Command.of("sh", "-c", "ln -T from dir/to || cat from > dir/to").cwd("{root}"));
            });
    assertThat(harms(report)).containsExactly("error create");
  }

  @ParameterizedTest
  @ValueSource(strings = {"retype", "remove", "empty-out"})
  void otherMovesAreMadeOnlyWhenNamed(String move) {
    Scenario.Body body =
        box -> {
          Path file = box.file("f", "old");
          AtomicBoolean intact = new AtomicBoolean();
          box.race(() -> intact.set(file.toFile().length() == 3));
          assertThat(intact).isTrue();
        };
    assertThat(search(body).coverage().moves()).doesNotContain(move);
    assertThat(harms(search(body, "moves=" + move))).containsExactly("error assertion");
  }

  @Test
  void aDescriptorLeftOpenIsAWarning() throws IOException {
    List<InputStream> leaked = new ArrayList<>();
    assertThat(
            harms(
                search(
                    box -> {
                      Path file = box.file("f", "old");
                      box.race(() -> leaked.add(Files.newInputStream(file)));
                    },
                    "moves=move-out")))
        .containsExactly("warning descriptor-leak");
    for (InputStream stream : leaked) {
      stream.close();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          os.unlink(root + '/a/g')                                   | absolute-path
          os.unlink(root + '/a/g', dir_fd=a)                         | absolute-path
          os.unlink(f'/proc/self/fd/{a}/g')                          |
          os.unlink('b/f', dir_fd=a)                                 | multi-component
          os.unlink(f'/proc/self/fd/{a}/b/f')                        | multi-component
          os.chmod('g', 0o600, dir_fd=a)                             | follows-leaf
          os.lstat('g', dir_fd=a); os.open('g', 0, dir_fd=a)         | check-then-use
          os.lstat('g', dir_fd=a); os.unlink('g', dir_fd=a)          |
          """)
  void theAuditFlagsOnlyCallsThatCanBeRedirected(String code, String rule) {
    Assumptions.assumeTrue(new File("/usr/bin/python3").canExecute(), "python3 is not installed");
    ScenarioReport report =
        search(
            box -> {
              box.file("a/b/f", "old");
              box.file("a/g", "old");
              box.race(
                  Command.of(
                      "/usr/bin/python3",
                      "-ISc",
                      "import os, sys; root = sys.argv[1]; a = os.open(root + '/a', 0); " + code,
                      "{root}"));
            },
            "moves=move-out");
    assertThat(report.reasons()).isEmpty();
    assertThat(report.findings())
        .extracting(Finding::rule)
        .isEqualTo(rule == null ? List.of() : List.of(rule));
  }
}
