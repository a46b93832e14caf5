package dev.swaprace.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** Run a program with its output in files of a scratch directory. */
record Launched(Process process, Path scratch) {
  static final Path AGENT = Path.of("target/swaprace-agent.jar").toAbsolutePath();

  /** List this JDK, and the JDKs 17 and 25 that are installed in the usual place. */
  static Collection<Path> jdks() throws IOException {
    Map<Integer, Path> jdks =
        new TreeMap<>(
            Map.of(Runtime.version().feature(), Path.of(System.getProperty("java.home"))));
    List<File> homes =
        new ArrayList<>(
            List.of(Objects.requireNonNullElse(new File("/usr/lib/jvm").listFiles(), new File[0])));
    Optional.ofNullable(System.getenv("JDK25")).map(File::new).ifPresent(homes::add);
    for (File home : homes) {
      Path release = home.toPath().resolve("release");
      for (int feature : List.of(17, 25)) {
        if (Files.exists(release)
            && Files.readString(release).contains("JAVA_VERSION=\"" + feature)) {
          jdks.putIfAbsent(feature, home.toPath());
        }
      }
    }
    return jdks.values();
  }

  static Launched start(Path scratch, List<String> command) throws IOException {
    return new Launched(
        new ProcessBuilder(command)
            .directory(scratch.toFile())
            .redirectOutput(scratch.resolve("stdout").toFile())
            .redirectError(scratch.resolve("stderr").toFile())
            .start(),
        scratch);
  }

  Launched exitsWith(int code) throws Exception {
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("it ended").isTrue();
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    assertThat(process.exitValue()).as("%s%s", out(), err()).isEqualTo(code);
    return this;
  }

  String out() throws IOException {
    return Files.readString(scratch.resolve("stdout"));
  }

  String err() throws IOException {
    return Files.readString(scratch.resolve("stderr"));
  }
}
