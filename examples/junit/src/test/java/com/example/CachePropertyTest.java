package com.example;

import dev.swaprace.junit.Swaprace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

/** Run the whole search on each input that a jqwik property generates. */
class CachePropertyTest {
  @Property(tries = 10)
  void noEntryCanBeRedirected(
      @ForAll @Size(max = 4) Set<@AlphaChars @StringLength(min = 1, max = 8) String> files)
      throws IOException {
    Path fixture = Files.createTempDirectory(Path.of("target"), "fixture");
    Path entry = Files.createDirectory(fixture.resolve("key"));
    for (String file : files) {
      Files.writeString(entry.resolve(file), "x");
    }
    Swaprace.fixture(fixture).check(root -> new Cache(root).evict("key")).assertGreen();
  }
}
