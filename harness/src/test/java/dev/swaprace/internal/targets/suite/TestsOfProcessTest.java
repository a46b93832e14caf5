package dev.swaprace.internal.targets.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestProcess;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TestsOfProcessTest {
  private static final Frame TEST =
      new Frame("app.StoreTest", "saves", "StoreTest.java", 3).ownedBy(Frame.Owner.TEST);
  private static final Frame STORE = new Frame("app.Store", "save", "Store.java", 2);

  private final Survey survey = new Survey(new ProjectCode("/project", List.of(), List.of()));
  private final TestsOfProcess tests = new TestsOfProcess(survey);

  private static Sighting call(Operation operation, String path, Kind kind, Frame... frames) {
    Request request = new Request(operation, Set.of(), List.of(new PathArgument(Fs.CWD, path)));
    return new Sighting(
        request, List.of(path), List.of(kind), 0, Site.of(request, List.of(frames)));
  }

  private void makes(String test, String directory) {
    tests.saw(
        call(Operation.MKDIR, directory, Kind.MISSING, TEST),
        new TestCase(test, test, "", TestProcess.of(List.of("tests"), "/project", Map.of())),
        false);
  }

  private void looksOnAnotherThread(String path) {
    tests.saw(call(Operation.READLINK, path, Kind.DIRECTORY, STORE, TEST), 7);
  }

  @Test
  void aThreadThatUsesAFileWorksForTheTestThatMadeIt() {
    tests.saw(
        call(Operation.MKNOD, "/scratch/file", Kind.MISSING, TEST),
        new TestCase("first", "first", "", TestProcess.of(List.of("tests"), "/project", Map.of())),
        false);
    makes("second", "/scratch/second");

    looksOnAnotherThread("/scratch/file");

    assertThat(survey.tests()).extracting(test -> survey.log(test).calls()).containsExactly(1, 0);
  }

  @Test
  void aThreadThatResolvesItsPathStaysWithItsTest() {
    makes("first", "/scratch/all");
    makes("second", "/scratch/all/second");
    makes("third", "/scratch/all/third");

    looksOnAnotherThread("/scratch/all/second");
    looksOnAnotherThread("/scratch/all");
    assertThat(survey.tests())
        .extracting(test -> survey.log(test).calls())
        .containsExactly(0, 2, 0);

    looksOnAnotherThread("/scratch/all/third");
    assertThat(survey.tests())
        .extracting(test -> survey.log(test).calls())
        .containsExactly(0, 2, 1);
  }
}
