package dev.swaprace.internal.model.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LineKeysTest {
  @TempDir Path place;

  private String key(String source, int line) throws IOException {
    Path file = Files.writeString(place.resolve("lib.py"), source);
    return new LineKeys()
        .of(new Site("", List.of(Frame.in(Language.PYTHON, file.toString(), "save", line, 1))));
  }

  @Test
  void aKeyFollowsItsLineAndPassesToNoTwin() throws IOException {
    String first = key("def save(p):\n  open(p)\n", 2);
    String longer = "def load(p):\n  open(p)\ndef save(p):\n  open(p)\n  open(p)\n";

    assertThat(key(longer, 4)).isEqualTo(first).isNotEqualTo(key(longer, 5));
  }
}
