package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An attack does not wait for the rest of a test that has gone on to other things. */
@Tag("slow")
class LongTestsIT {
  @TempDir Path place;

  @Test
  void aTestThatWouldGoOnWithoutEndIsLeft() throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file(
            "store.py",
            """
            import os
            def save(path):
                if not os.path.islink(path):
                    with open(path, "w") as file:
                        return os.fstat(file.fileno()).st_ino
            def note(path):
                open(path, "x").close()
            """)
        .file(
            "test_store.py",
            """
            import store, time
            def test_save(tmp_path):
                (tmp_path / "f").touch()
                real = (tmp_path / "f").stat().st_ino
                saved = store.save(tmp_path / "f")
                store.note(tmp_path / "a")
                store.note(tmp_path / "b")
                store.note(tmp_path / "c")
                store.note(tmp_path / "d")
                time.sleep(0.2 if saved in (None, real) else 600)
            """);

    User.Result result = project.test("--timeout", "30s", "--budget", "30s").expect(1);

    assertThat(result.scenario().reasons()).isEmpty();
    assertThat(result.out()).contains("a guard is defeated");
  }
}
