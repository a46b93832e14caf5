package com.example;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.swaprace.Sandbox;
import dev.swaprace.junit.RaceTest;
import dev.swaprace.junit.Swaprace;
import dev.swaprace.model.Harm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
  @RaceTest
  void evictionStaysInsideTheCache(Sandbox box) {
    Path evicted = box.file("old/a.txt", "x");
    Path kept = box.file("new/a.txt", "y");
    box.race(() -> new Cache(box.root()).evict("old"));
    assertTrue(Files.exists(kept));
    box.whenClean(() -> assertFalse(Files.exists(evicted)));
  }

  @RaceTest(expectRed = Harm.DELETE)
  void evictionByPathCanBeRedirected(Sandbox box) {
    box.file("old/a.txt", "x");
    box.race(() -> new Cache(box.root()).evictByPath("old"));
  }

  @RaceTest(fuzz = 200)
  void evictionSurvivesTheFuzzer(Sandbox box) {
    box.file("old/a.txt", "x");
    box.race(() -> new Cache(box.root()).evict("old"));
  }

  @Test
  void theSameInsideJupiter(@TempDir Path directory) throws IOException {
    Files.writeString(Files.createDirectory(directory.resolve("old")).resolve("a.txt"), "x");
    Swaprace.fixture(directory).check(root -> new Cache(root).evict("old")).assertGreen();
  }
}
