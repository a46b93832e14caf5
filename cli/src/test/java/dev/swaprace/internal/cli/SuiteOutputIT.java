package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.fix.Fixes;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a run of a suite prints is true, and is said once. */
@Tag("slow")
class SuiteOutputIT {
  @TempDir Path place;

  @Test
  void causesShareTheCodeOfTheirRemedyAndASkippedTestDoesNotCount() throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file(
            "store.py",
            "import os\n"
                + PythonProject.writer("save", false)
                + PythonProject.writer("keep", false))
        .file(
            "test_store.py",
            PythonProject.tests("store", "save", "keep")
                + """
                import pytest
                @pytest.mark.skip
                def test_skipped():
                    pass
                """);

    User.Result result = project.test().expect(1);

    String fix = result.scenario().findings().get(0).fix();
    assertThat(result.out().lines().filter(line -> line.endsWith(Fixes.words(fix)))).hasSize(2);
    assertThat(result.out())
        .contains("Cause 2", "Its code is shown under cause 1.", "that 2 tests reached")
        .containsOnlyOnce(Fixes.code(fix).get(0));
  }
}
