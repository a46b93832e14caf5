package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An audit of a build keeps only the calls of the project's own production code. */
class BuildCallsTest {
  @TempDir Path place;

  private boolean isOfBuild(String program, String... classes) throws IOException {
    for (String file :
        List.of("src/main/java/app/Cache.java", "src/test/java/app/CacheTest.java")) {
      Files.createDirectories(place.resolve(file).getParent());
      Files.writeString(place.resolve(file), "");
    }
    List<Frame> frames =
        Stream.of(classes)
            .map(name -> new Frame(name, "run", name.replaceFirst(".*\\.", "") + ".java", 1))
            .toList();
    return new BuildCalls(new Launch(program, List.of(program), Map.of(), place.toString(), false))
        .test(new Site("", frames));
  }

  @Test
  void aCallCountsIfProductionCodeIsItsNearestLineInTheProject() throws IOException {
    assertThat(isOfBuild("mvn", "org.eclipse.aether.Store")).isTrue();
    assertThat(isOfBuild("make", "lib.Files", "app.CacheTest", "org.junit.runners.Runner"))
        .isTrue();
    assertThat(isOfBuild("mvn", "lib.Files", "app.Cache", "app.CacheTest")).isFalse();
    assertThat(isOfBuild("java", "other.Main")).isFalse();
  }
}
