package dev.swaprace.internal.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.run.sandbox.Inputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStatesTest {
  @TempDir Path place;

  private String pack(String name, int day, String code, String attribute) throws IOException {
    Path jar = place.resolve(name);
    Files.createDirectories(jar.getParent());
    Map<String, String> files =
        Map.of("A.class", code, "META-INF/MANIFEST.MF", attribute + "\nBnd-LastModified: " + day);
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setTime(day * 86_400_000L);
        out.putNextEntry(entry);
        out.write(file.getValue().getBytes(UTF_8));
      }
    }
    return new FileStates().of(new Inputs.Input(jar.toString(), true));
  }

  @Test
  void aJarThatABuildPacksAnewChangesOnlyWithWhatItHolds() throws IOException {
    assertThat(pack("target/app.jar", 9000, "old", "Class-Path: a"))
        .isEqualTo(pack("target/app.jar", 9001, "old", "Class-Path: a"))
        .isNotEqualTo(pack("target/app.jar", 9000, "new", "Class-Path: a"))
        .isNotEqualTo(pack("target/app.jar", 9000, "old", "Class-Path: b"));
  }

  @Test
  void theTimesInATestsOwnJarCount() throws IOException {
    assertThat(pack("target/test-classes/data.jar", 9000, "old", ""))
        .isNotEqualTo(pack("target/test-classes/data.jar", 9001, "old", ""));
  }

  @Test
  void oneByteCountsInALargeFile() throws IOException {
    byte[] content = new byte[3 << 20];
    Inputs.Input input = new Inputs.Input(place.resolve("runtime").toString(), true);
    List<String> states = new ArrayList<>();
    for (int last : new int[] {0, 0, 1}) {
      content[content.length - 1] = (byte) last;
      Files.write(Path.of(input.path()), content);
      states.add(new FileStates().of(input));
    }

    assertThat(states.get(0)).isEqualTo(states.get(1)).isNotEqualTo(states.get(2));
  }
}
