package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A lock that is a directory meets a link in several calls, and only a check is a guard. */
@Tag("slow")
@Tag("bulk")
class DirectoryLocksIT {
  @TempDir Path place;

  @Test
  void anRmdirThatFailsOnALinkIsNoGuard() throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file(
            "locks.py",
            """
            import os, stat
            def retry(lock):
                try:
                    os.mkdir(lock)
                except FileExistsError:
                    if os.stat(lock).st_mtime > 0:
                        os.rmdir(lock)
                        os.mkdir(lock)
                os.utime(lock, (500, 500))
            def take_over(lock):
                try:
                    os.mkdir(lock)
                except FileExistsError:
                    if not stat.S_ISDIR(os.lstat(lock).st_mode):
                        raise
                os.utime(lock, (500, 500))
            def refresh(lock):
                if os.path.islink(lock):
                    print(lock, "is a link")
                os.makedirs(lock, exist_ok=True)
                os.utime(lock, (500, 500))
            """)
        .file(
            "test_locks.py",
            """
            import locks, pytest
            @pytest.mark.parametrize("name", ["retry", "take_over", "refresh"])
            def test_stale(name, tmp_path):
                (tmp_path / "lock").mkdir()
                getattr(locks, name)(tmp_path / "lock")
            """);

    assertThat(project.test("--follows-links", "**").expect(1).out())
        .contains(
            "RED, 2 causes",
            "retry follows a link at locks.py:9, if that comes just before the call",
            "take_over checks for a link at locks.py:14, and follows one at line 16");
  }
}
