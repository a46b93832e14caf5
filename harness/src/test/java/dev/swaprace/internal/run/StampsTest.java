package dev.swaprace.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StampsTest {
  private final LocalDate today = LocalDate.now(ZoneOffset.UTC);

  @ParameterizedTest
  @ValueSource(strings = {"999", "1000", "10000", "100000", "4194303"})
  void aProcessIdAfterTheTimeIsKnownAtEachLength(String id) {
    String date = today.format(DateTimeFormatter.BASIC_ISO_DATE);

    assertThat(Stamps.template(date + "-061930." + id, id::equals)).isEqualTo("<time>.<pid>");
    assertThat(Stamps.template(date + "-0619." + id, id::equals)).isEqualTo("<time>.<pid>");
    assertThat(Stamps.template(date + "." + id, id::equals)).isEqualTo(date + ".<pid>");
  }

  @Test
  void aProcessIdThatEqualsTheYearOrTheMinuteLeavesTheTimeWhole() {
    String name = today + "_06-19-30.123.log";

    assertThat(Stamps.template(name, Integer.toString(today.getYear())::equals))
        .isEqualTo("<time>.log");
    assertThat(Stamps.template(name, "19"::equals)).isEqualTo("<time>.log");
  }
}
