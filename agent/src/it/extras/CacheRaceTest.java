package example;

import dev.swaprace.Sandbox;
import dev.swaprace.junit.RaceTest;

class CacheRaceTest {
  @RaceTest
  void evictionStaysInside(Sandbox box) {
    box.file("old/a", "x");
    box.race(() -> new Cache(box.root()).evict("old/a"));
  }

  @RaceTest
  void lookingIsHarmless(Sandbox box) {
    box.file("a", "x");
    box.race(() -> box.root().resolve("a").toFile().exists());
  }
}
