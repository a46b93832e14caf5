package dev.swaprace.internal.model.note;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NoteTest {
  @Test
  void countsAndListsAreAddedUpWhateverTheirWording() {
    Note reworded = new Note(Note.Topic.LIMIT, "Two were left out.", List.of("many moves"), 2);

    List<Note> sum =
        Note.sum(
            List.of(
                reworded,
                Note.escapes(List.of("a; b")),
                Note.of("Once."),
                Note.notTried(3, "many moves"),
                Note.notTried(1, "many names"),
                Note.escapes(List.of("a; b", "c")),
                Note.of("Once.")));

    assertThat(sum)
        .containsExactly(
            Note.notTried(5, "many moves"),
            Note.escapes(List.of("a; b", "c")),
            Note.of("Once."),
            Note.notTried(1, "many names"));
  }

  @Test
  void aTextThatOnlyLooksLikeACountIsLeftAlone() {
    Note output = Note.of(Note.notTried(2, "many moves").text());

    assertThat(Note.sum(List.of(output, output))).containsExactly(output);
    assertThat(output.isOfGap()).isFalse();
  }
}
