package dev.swaprace.internal.targets.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RepeatsTest {
  private final Repeats repeats = new Repeats();

  private boolean isRead(String name, TestLog log) {
    Request request =
        new Request(Operation.MKDIR, Set.of(), List.of(new PathArgument(Fs.CWD, name)));
    boolean read = !repeats.canSkip(request, 1);
    if (read) {
      repeats.read();
      repeats.wasOf(log);
    }
    return read;
  }

  @Test
  void numberedNamesAreSampledOnlyInALoadTestAndANewNameIsAlwaysRead() {
    TestLog load = new TestLog();
    TestLog beside = new TestLog();

    assertThat(IntStream.range(0, 20_000).allMatch(at -> isRead("tmp" + at, load))).isTrue();
    assertThat(IntStream.range(20_000, 40_000).filter(at -> isRead("tmp" + at, load)).count())
        .isLessThan(30);
    assertThat(isRead("index", beside)).isTrue();
    assertThat(isRead("tmp0", load)).isFalse();
    assertThat(load.isSampled).isTrue();
    assertThat(beside.isSampled).isFalse();
  }
}
