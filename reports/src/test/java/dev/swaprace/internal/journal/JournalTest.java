package dev.swaprace.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.audit.Observations;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  @Test
  void aJournalHoldsNoCredential(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("journal");
    new Journal(file)
        .append(
            Journal.State.ENDED,
            Observations.NONE.withReason("Cannot open https://me:made-up@example.org."));
    assertThat(Journal.read(file).seen().reasons())
        .containsExactly("Cannot open https://me:<withheld>@example.org.");
  }
}
