package dev.swaprace.internal.system.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PinnedTest {
  @TempDir Path directory;

  @Test
  void nothingIsDoneThroughALink() throws IOException {
    Path real = Files.createDirectories(directory.toRealPath().resolve("real/sub"));
    Path file = Files.writeString(real.resolve("f"), "old");
    String through =
        Files.createSymbolicLink(directory.toRealPath().resolve("link"), real.getParent())
            + "/sub/";
    Stat before = Fs.lstat(file.toString());
    Pinned.setTimes(through + "f", 5, 5);
    assertThat(
            List.of(
                Pinned.mkdir(through + "n", 0700),
                Pinned.mkfifo(through + "n"),
                Pinned.symlink("f", through + "n"),
                Pinned.link(file.toString(), through + "n"),
                Pinned.rename(through + "f", real + "/n"),
                Pinned.rename(file.toString(), through + "n"),
                Pinned.unlink(through + "f"),
                Pinned.chmod(through + "f", 0)))
        .allMatch(Errno.ELOOP::is);
    assertThatThrownBy(() -> Pinned.writeFile(through + "f", new byte[1], 0600, 0, 0))
        .hasMessageContaining("A link stands");
    assertThat(Fs.lstat(file.toString())).isEqualTo(before);
    assertThat(Fs.names(real.toString())).containsExactly("f");

    assertThat(Pinned.openStepwise(through + "f", 0, 0)).isNegative();
    int descriptor = Pinned.openStepwise(file.toString(), 0, 0);
    assertThat(Fs.fstat(descriptor).inode()).isEqualTo(before.inode());
    Fs.close(descriptor);
  }
}
