package dev.swaprace.internal.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.linux.Fs;
import dev.swaprace.internal.linux.Inotify;
import dev.swaprace.internal.sandbox.Layout;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecoysTest {
  @Test
  void eventsThatTheKernelDroppedAreAGap(@TempDir Path directory) throws IOException {
    Layout layout = new Layout(directory.toRealPath().toString());
    Files.createDirectories(Path.of(layout.root()));
    int queue = Integer.parseInt(Fs.text("/proc/sys/fs/inotify/max_queued_events").strip());
    List<String> gaps = new ArrayList<>();
    try (Inotify inotify = new Inotify()) {
      Decoys decoys = new Decoys(layout, inotify, Map.of());
      Path decoy = Path.of(decoys.create(Decoy.FILE, layout.root() + "/f"));
      for (int i = 0; i < queue; i++) {
        Files.readString(decoy);
      }
      assertThat(decoys.judge(false, gaps::add))
          .extracting(Change::harm)
          .containsExactly(Harm.READ);
    }
    assertThat(gaps).singleElement().asString().contains("max_queued_events");
  }
}
