package dev.swaprace.internal.render;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class PageInFirefoxTest extends PageInBrowser<Firefox> {
  @Override
  Firefox start(Path profile) throws IOException {
    return new Firefox(profile);
  }
}
