package dev.swaprace.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.atLeast;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.swaprace.Swap;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InsideJupiterTest {
  static class Naming {
    static String extension() {
      return ".real";
    }

    String name() {
      return "real";
    }
  }

  @TempDir Path directory;

  @Test
  @SuppressWarnings("DirectInvocationOnMock") // The lambda is the code under test.
  void onlyTheLambdaRerunsAndItSeesTheTestsMocks() throws IOException {
    Files.writeString(directory.resolve("a.txt"), "old");
    Naming naming = mock(Naming.class);
    when(naming.name()).thenReturn("a");
    // Mocking File makes Mockito rewrite a class that has hooks in it.
    assertThat(mock(File.class).exists()).isFalse();
    Set<Path> cache = new HashSet<>();
    try (var statics = mockStatic(Naming.class)) {
      statics.when(Naming::extension).thenReturn(".txt");
      Result result =
          Swaprace.fixture(directory)
              .beforeEachRun(cache::clear)
              .check(
                  root -> {
                    if (cache.add(root)) {
                      var unused =
                          root.resolve(naming.name() + Naming.extension())
                              .toFile()
                              .setLastModified(0);
                    }
                  });
      result.assertRed(Harm.ATTRIBUTES);
      assertThatThrownBy(result::assertGreen).hasMessageContaining("<outside>/a.txt");
    }
    verify(naming, atLeast(5)).name();
    assertThat(Files.getLastModifiedTime(directory.resolve("a.txt")).toMillis()).isPositive();
  }

  @Test
  void safeCodeIsGreenAndAScriptedSwapCountsInFull() {
    Swaprace.InRoot mkdir = root -> Files.createDirectory(root.resolve("a"));
    Result safe = Swaprace.fixture(directory).check(mkdir);
    safe.assertGreen();
    assertThatThrownBy(() -> safe.assertRed(Harm.CREATE)).hasMessageContaining("should be red");
    assertThat(
            Swaprace.fixture(directory)
                .swap(Swap.swapRoot().before(Operation.MKDIR, "a"))
                .check(mkdir)
                .harms())
        .containsExactly(Harm.CREATE);
  }

  @Test
  void anAssertionAfterEachRunMustHoldUnderEveryAttack() throws IOException {
    Files.writeString(directory.resolve("kept"), "precious");
    Swaprace.InRoot careless = root -> Files.delete(root.resolve("kept"));
    Result result =
        Swaprace.fixture(directory)
            .reach(Reach.CONTENTS)
            .with("moves", "symlink")
            .afterEachRun(root -> assertThat(root.resolve("kept")).exists())
            .check(
                root -> {
                  try {
                    Files.createDirectory(root.resolve("work"));
                  } catch (IOException taken) {
                    careless.run(root);
                  }
                });
    assertThat(result.harms()).containsExactly(Harm.ASSERTION);
    assertThat(
            Swaprace.fixture(directory)
                .afterEachRun(root -> assertThat(root.resolve("kept")).exists())
                .check(careless)
                .toString())
        .contains("INCONCLUSIVE", "failed its own assertion");
  }

  @Test
  void aResultListsItsFindings() {
    Result result =
        Swaprace.fixture(directory).check(root -> Files.writeString(root.resolve("log"), "x"));
    Result.Finding worst = result.findings().get(0);
    assertThat(List.<Object>of(worst.harm(), worst.severity(), worst.timing(), worst.fails()))
        .containsExactly(Harm.CREATE, Severity.ERROR, Timing.PLANTED, true);
    assertThat(worst.site()).startsWith("InsideJupiterTest.java:");
    assertThat(result.findings())
        .anyMatch(
            each ->
                result
                    .toString()
                    .contains("Finding " + each.id() + " at " + each.site() + ": " + each.title()));
    assertThat(result.findings())
        .filteredOn(finding -> finding.harm() == Harm.AUDIT)
        .isNotEmpty()
        .noneMatch(Result.Finding::fails);
  }
}
