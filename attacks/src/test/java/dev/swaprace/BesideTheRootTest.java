package dev.swaprace;

import static dev.swaprace.Races.harms;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a target reads or leaves beyond the root, with no move and no decoy to show it. */
class BesideTheRootTest {
  private static final String HOSTILE = "expect-exit=any";

  private interface Work {
    void on(Path root) throws Exception;
  }

  private static ScenarioReport search(Work setUp, Work target, String... options) {
    return Races.search(
        box -> {
          box.file("a", "text");
          box.outside();
          setUp.on(box.root());
          box.race(
              () -> {
                Files.size(box.root().resolve("a"));
                target.on(box.root());
              });
        },
        Stream.concat(Stream.of("trust=**", "reach=contents"), Stream.of(options))
            .toArray(String[]::new));
  }

  private static Set<String> harmsOf(Work setUp, Work target, String... options) {
    ScenarioReport report = search(setUp, target, options);
    assertThat(report.reasons()).isEmpty();
    return harms(report);
  }

  private static Set<String> harmsOf(Work target, String... options) {
    return harmsOf(root -> {}, target, options);
  }

  private static void list(Path directory) {
    assertThat(directory.toFile().list()).isNotNull();
  }

  private static Path secret(Path root) {
    return root.resolveSibling("root-outside/secret");
  }

  @Test
  void listingTheParentIsAnErrorWhereThePathClimbsOrTheInputIsHostile() {
    assertThat(harmsOf(root -> list(root.resolve("..")))).containsExactly("error read");
    assertThat(harmsOf(root -> list(root.getParent()), HOSTILE)).containsExactly("error read");
    assertThat(harmsOf(root -> list(root.getParent()))).containsExactly("warning read");
  }

  @Test
  void syncingTheParentOrWalkingUpThroughItIsNoHarm() {
    assertThat(
            harmsOf(
                root -> {
                  try (FileChannel parent = FileChannel.open(root.resolve(".."))) {
                    parent.force(true);
                  }
                },
                HOSTILE))
        .isEmpty();
    assertThat(
            harmsOf(
                root -> Stream.of("..", "../..", "../../..").forEach(up -> list(root.resolve(up))),
                HOSTILE))
        .isEmpty();
  }

  @Test
  void aFileBesideTheRootCountsIfItIsReadAndIsNotTheTargetsOwn() {
    Work neighbour =
        root ->
            Files.writeString(
                Files.createDirectory(root.resolveSibling("other")).resolve("f"), "x");
    Work read = root -> Files.readString(root.resolve("../other/f"));

    assertThat(harmsOf(neighbour, read)).containsExactly("error read");
    assertThat(harmsOf(neighbour, root -> FileChannel.open(root.resolve("../other/f")).close()))
        .isEmpty();
    assertThat(
            harmsOf(
                root -> {
                  neighbour.on(root);
                  read.on(root);
                }))
        .containsExactly("warning create");
  }

  @Test
  void aReadThatOnlyMissesIsNoRefusal() {
    for (String name : List.of("../missing", "../../missing")) {
      assertThat(
              search(root -> {}, root -> Files.readString(root.resolve(name)), HOSTILE).reasons())
          .singleElement()
          .asString()
          .contains("did not refuse its input");
    }
  }

  @Test
  void aLinkThatLeadsOutIsFoundWhereverItEndsUp() {
    assertThat(harmsOf(root -> Files.createSymbolicLink(root.resolve("l"), secret(root))))
        .containsExactly("error publish");
    assertThat(
            harmsOf(
                root -> {
                  Path deep = Files.createDirectories(root.resolve("b/c"));
                  Files.createSymbolicLink(deep.resolve("l"), Path.of("../../root-outside/new"));
                  Files.move(deep, root.resolve("c"));
                }))
        .containsExactly("error publish");
  }

  @Test
  void aLinkThatIsLeftByARefusalIsOnlyAWarning() {
    assertThat(
            harmsOf(
                root -> {
                  Files.createSymbolicLink(root.resolve("l"), secret(root));
                  throw new IOException("refused");
                },
                HOSTILE))
        .containsExactly("warning publish");
  }

  @Test
  void aLinkThatIsCopiedOrRemovedOrStaysInsideIsNoHarm() {
    assertThat(
            harmsOf(
                root -> Files.createSymbolicLink(root.resolve("given"), secret(root)),
                root ->
                    Files.copy(
                        root.resolve("given"), root.resolve("copy"), LinkOption.NOFOLLOW_LINKS)))
        .isEmpty();
    assertThat(
            harmsOf(
                root -> {
                  Files.delete(Files.createSymbolicLink(root.resolve("gone"), secret(root)));
                  Files.createSymbolicLink(root.resolve("inside"), Path.of("../root/a"));
                }))
        .isEmpty();
  }
}
