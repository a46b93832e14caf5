package dev.swaprace.internal.moves;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.model.Decoy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class StateTest {
  static Stream<Arguments> stored() {
    return Stream.of(
        Arguments.of("symlink", "", State.Plain.ANY_LINK),
        Arguments.of("symlink", "again", State.Plain.SAME_LINK),
        Arguments.of("restore", "", State.Plain.RESTORE),
        Arguments.of("toggle", "inside-link", State.Toggle.INSIDE_LINK),
        Arguments.of("toggle", "fifo", State.Toggle.FIFO),
        Arguments.of("squat", "fifo", State.Squat.FIFO),
        Arguments.of("squat", "directory+private", State.Squat.PRIVATE_DIRECTORY),
        Arguments.of("tamper", "last-byte", State.Change.LAST_BYTE),
        Arguments.of(
            "symlink",
            "mirror+relative+file=a%2Bb",
            new State.Link(
                Recipe.of(Decoy.MIRROR).in(Recipe.Form.RELATIVE).fitted("a+b", Recipe.Shape.FILE))),
        Arguments.of("redirect", "file", new State.Other("redirect", "file")));
  }

  @ParameterizedTest
  @MethodSource("stored")
  void theWordsOfAStoredMoveAreReadAndWrittenBack(String move, String variant, State state) {
    assertThat(State.of(move, variant)).isEqualTo(state);
    assertThat(List.of(state.move(), state.variant())).containsExactly(move, variant);
  }
}
