package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A test of very many calls is raced only for what no lighter test shows of a line itself. */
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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "store.touch_all([tmp_path / str(number) for number in range(1000)])",
        "for number in range(1000): store.touch_all([tmp_path / str(number)]); (tmp_path /"
            + " 'f').touch()",
        "store.touch_all([tmp_path / 'f'] * 50)"
      })
  void itIsNotRacedForOneMoreCaller(String work) throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file(
            "store.py",
            """
            import os
            def touch(path):
                os.close(os.open(path, os.O_CREAT | os.O_NOFOLLOW))
            def touch_all(paths):
                for path in paths:
                    touch(path)
            """)
        .file(
            "test_store.py",
            """
            import store
            def test_light(tmp_path):
                store.touch(tmp_path / "f")
            def test_bulk(tmp_path):
                %s
            """
                .formatted(work));

    User.Result result = project.test().expect(0);

    assertThat(result.scenario().coverage().suite().episodes())
        .map(episode -> episode.test().name())
        .containsOnly("test_store.py::test_light");
    assertThat(result.scenario().notes()).anyMatch(note -> note.contains("1 chain of callers"));
  }
}
