package dev.swaprace.internal.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTreeTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theModulesOfTheBuildThatRanComeFirst(boolean inGit, @TempDir Path top) throws IOException {
    Path build = top.resolve("services/files/jvm");
    Path source = build.resolve("libs/cache/src/main/java/app/Cache.java");
    for (Path file :
        List.of(source, build.resolve("pom.xml"), top.resolve("a/src/main/java/app/Cache.java"))) {
      Files.createDirectories(file.getParent());
      Files.createFile(file);
    }
    if (inGit) {
      Files.createDirectory(top.resolve(".git"));
    }
    Frame frame = Frame.of(new StackTraceElement("app.Cache", "evict", "Cache.java", 1));
    assertThat(new SourceTree(build.toString()).file(frame)).contains(source.toRealPath().toFile());
  }
}
