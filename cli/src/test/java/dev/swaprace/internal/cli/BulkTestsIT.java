package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A test of very many calls is raced for its deep paths only if no other has a directory. */
@Tag("slow")
@Tag("bulk")
class BulkTestsIT {
  @TempDir Path place;

  @ParameterizedTest
  @CsvSource({"f, true", "d/f, false"})
  void aLighterTestWithADirectoryStandsForIt(String name, boolean raced) throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file(
            "store.py",
            """
            import os
            def touch(paths):
                for path in paths:
                    os.close(os.open(path, os.O_CREAT | os.O_NOFOLLOW))
            """)
        .file(
            "test_store.py",
            """
            import os, store, tempfile
            def test_light():
                top = tempfile.mkdtemp()
                os.mkdir(top + "/d")
                store.touch([top + "/%s"])
            def test_bulk():
                top = tempfile.mkdtemp()
                os.makedirs(top + "/a/b/c")
                store.touch([f"{top}/a/b/c/{number}" for number in range(1000)])
            """
                .formatted(name));

    User.Result result = project.test("--follows-links", "**").expect(0);

    assertThat(
            result.scenario().coverage().suite().episodes().stream()
                .anyMatch(episode -> episode.test().name().endsWith("test_bulk")))
        .isEqualTo(raced);
  }
}
