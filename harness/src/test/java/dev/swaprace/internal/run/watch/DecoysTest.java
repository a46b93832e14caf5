package dev.swaprace.internal.run.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.model.Decoy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecoysTest {
  @Test
  void eventsThatTheKernelDroppedAreNoticed(@TempDir Path directory) throws IOException {
    Layout layout = new Layout(directory.toRealPath().toString());
    Files.createDirectories(Path.of(layout.root()));
    int queue = Integer.parseInt(Fs.text("/proc/sys/fs/inotify/max_queued_events").strip());

    try (Inotify inotify = new Inotify()) {
      Decoys decoys =
          new Decoys(new Territories(layout, Options.none()), inotify, Map.of(), Unvisited.none());
      Path decoy = Path.of(decoys.create(Recipe.of(Decoy.FILE), layout.root() + "/f"));
      for (int i = 0; i < queue; i++) {
        Files.readString(decoy);
      }
      assertThat(decoys.end(inotify.take()).lostEvents()).isTrue();
    }
  }
}
