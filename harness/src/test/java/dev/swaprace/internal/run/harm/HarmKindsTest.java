package dev.swaprace.internal.run.harm;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Ownership;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.run.watch.Unvisited;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Do one thing to a mirror, with no interceptor, and see what each kind of harm makes of it. */
class HarmKindsTest {
  interface Act {
    void on(Path mirror) throws IOException;
  }

  @TempDir Path directory;

  static Stream<org.junit.jupiter.params.provider.Arguments> acts() {
    return Stream.of(
        act("", mirror -> Files.size(mirror.resolve("f"))),
        act(
            "",
            mirror -> Files.newOutputStream(mirror.resolve("f"), StandardOpenOption.WRITE).close()),
        act("read <outside>/d/f", mirror -> Files.readString(mirror.resolve("f"))),
        act("listed <outside>/d", mirror -> assertThat(mirror.toFile().list()).hasSize(2)),
        act("overwrote <outside>/d/f", mirror -> Files.writeString(mirror.resolve("f"), "text")),
        act("deleted <outside>/d/f", mirror -> Files.delete(mirror.resolve("f"))),
        act(
            "created <outside>/d/new",
            mirror -> Files.delete(Files.createFile(mirror.resolve("new")))),
        act(
            "created <outside>/d/moved, deleted <outside>/d/sub",
            mirror -> Files.move(mirror.resolve("sub"), mirror.resolve("moved"))),
        act(
            "changed the attributes of <outside>/d/f",
            mirror -> Files.setLastModifiedTime(mirror.resolve("f"), FileTime.fromMillis(5))));
  }

  private static org.junit.jupiter.params.provider.Arguments act(String effects, Act act) {
    return org.junit.jupiter.params.provider.Arguments.of(effects, act);
  }

  @ParameterizedTest
  @MethodSource("acts")
  void eachActIsJudgedAsJustThat(String effects, Act act) throws IOException {
    Territories territories =
        new Territories(new Layout(directory.toRealPath().toString()), Options.none());
    Path real = Files.createDirectories(Path.of(territories.layout().root(), "d/sub")).getParent();
    Files.writeString(real.resolve("f"), "text");
    Files.writeString(real.resolve("sub/inner"), "text");
    try (Inotify inotify = new Inotify()) {
      Decoys decoys = new Decoys(territories, inotify, Map.of(), Unvisited.none());
      act.on(Path.of(decoys.create(Recipe.of(Decoy.MIRROR), real.toString())));
      Evidence evidence =
          new Evidence(
              territories,
              new Ownership(territories),
              List.of(),
              List.of(),
              decoys.end(inotify.take()),
              Map.of(),
              List.of(),
              List.of(),
              false,
              Map.of(),
              false,
              false);
      Blame blame = new Blame(evidence, name -> name);
      HarmKinds.ALL.forEach(kind -> kind.find(evidence, blame));
      assertThat(blame.harms().stream().map(HarmDone::effect).collect(joining(", ")))
          .isEqualTo(effects);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "AUDIT")
  void everyHarmHasItsKind(Harm harm) {
    assertThat(HarmKinds.of(harm)).isPresent();
  }
}
