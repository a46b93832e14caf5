package dev.swaprace.internal.model.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailOnTest {
  @Test
  void aListIsReadInAnyOrderAndCase() {
    assertThat(FailOn.parse(" Exposed ,error,").text()).isEqualTo("error,exposed");
    assertThat(FailOn.parse("race,warning").text()).isEqualTo("warning");
  }

  @Test
  void aTimingCoversOnlyErrors() {
    assertThat(FailOn.parse("race").covers(Harm.READ, Severity.ERROR, Timing.RACE)).isTrue();
    assertThat(FailOn.parse("race").covers(Harm.HANG, Severity.WARNING, Timing.RACE)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"error,exposd", ","})
  void aMistakeIsRefusedWithTheValidWords(String list) {
    assertThatThrownBy(() -> FailOn.parse(list))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("exposed");
  }
}
