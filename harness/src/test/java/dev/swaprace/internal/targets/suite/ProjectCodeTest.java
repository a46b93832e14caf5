package dev.swaprace.internal.targets.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.intercept.jvm.TestCode;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class ProjectCodeTest {
  private static Maker.Party partyOfChildIn(Class<?> type) {
    ProjectCode code = new ProjectCode("/project", List.of(), List.of());
    code.learn(Stream.of(Assertions.class, Survey.class).map(TestCode::location).toList());
    List<Frame> frames =
        List.of(
            new Frame(type.getName(), "main", "Main.java", 1),
            new Frame("app.AppTest", "starts", "AppTest.java", 2).ownedBy(Frame.Owner.TEST));
    return code.makerOf(Site.of(frames, new Site.Command("java", "open", null, "")), "").party();
  }

  @Test
  void aJvmThatATestStartsRunsProductionCodeOnlyIfTheProjectBuiltItsClasses() {
    assertThat(partyOfChildIn(Assertions.class)).isEqualTo(Maker.Party.TEST);
    assertThat(partyOfChildIn(Survey.class)).isEqualTo(Maker.Party.PRODUCTION);
  }

  private static Maker.Party partyOf(String librarysMethod, String... included) {
    List<Frame> frames =
        List.of(
            new Frame("codec.Native", librarysMethod, "Native.java", 1)
                .ownedBy(Frame.Owner.LIBRARY),
            new Frame("app.Store", "save", "Store.java", 2),
            new Frame("app.StoreTest", "saves", "StoreTest.java", 3).ownedBy(Frame.Owner.TEST));
    return new ProjectCode("/project", List.of(included), List.of())
        .makerOf(new Site("Native.java:1", frames), "")
        .party();
  }

  @Test
  void whatALibraryDoesAsItLoadsIsRacedOnlyIfItIsIncluded() {
    assertThat(partyOf("write")).isEqualTo(Maker.Party.PRODUCTION);
    assertThat(partyOf("<clinit>")).isEqualTo(Maker.Party.BYSTANDER);
    assertThat(partyOf("<clinit>", "codec")).isEqualTo(Maker.Party.PRODUCTION);
  }
}
