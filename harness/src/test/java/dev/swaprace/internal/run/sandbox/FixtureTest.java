package dev.swaprace.internal.run.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Kind;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixtureTest {
  @TempDir Path directory;

  private Options fixture() throws IOException {
    return Options.none()
        .with(
            Option.FIXTURE,
            Files.createDirectories(directory.resolve("fixture/sub")).getParent().toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../../beside",
        "../../fixture/sub",
        "up/../beside",
        "missing/../../../beside",
        "{temp}/beside"
      })
  void aLinkThatLeadsOutIsRefusedByName(String destination) throws IOException {
    Options options = fixture();
    Files.createSymbolicLink(directory.resolve("fixture/sub/up"), Path.of(".."));
    Files.createSymbolicLink(
        directory.resolve("fixture/sub/out"),
        Path.of(destination.replace("{temp}", directory.toString())));
    assertThatThrownBy(() -> Fixture.read(options, Option.FIXTURE))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("sub/out -> ");
  }

  @Test
  void anAbsoluteLinkInsideFollowsTheCopy() throws IOException {
    Options options = fixture();
    Files.createSymbolicLink(
        directory.resolve("fixture/link"), directory.toRealPath().resolve("fixture/sub"));
    Path copy = Files.createDirectory(directory.resolve("copy"));
    Fixture.read(options, Option.FIXTURE).writeInto(copy.toString());
    assertThat(Files.readSymbolicLink(copy.resolve("link"))).isEqualTo(copy.resolve("sub"));
  }

  @Test
  void aFixturePastTheLimitIsRefused() throws IOException {
    Options options = fixture();
    try (RandomAccessFile big = new RandomAccessFile(directory + "/fixture/big", "rw")) {
      big.setLength(Fixture.MAX_BYTES + 1);
    }
    assertThatThrownBy(() -> Fixture.read(options, Option.FIXTURE)).hasMessageContaining("64 MiB");
  }

  @Test
  void tmpfsIsPassedOverWhenSmallOrNoexecWithPrograms() {
    Tree plain = new Tree().put("a", Tree.Item.file(new byte[1]));
    Tree programs = new Tree().put("a", new Tree.Item(Kind.FILE, 0755, new byte[1], 0));
    Fs.Mount docker = new Fs.Mount(true, true, 64L << 20);
    assertThat(Workspace.suits(docker, plain, new Tree(), 1)).isTrue();
    assertThat(Workspace.suits(docker, programs, new Tree(), 1)).isFalse();
    assertThat(
            Workspace.suits(
                docker, new Tree().put("a", Tree.Item.file(new byte[16 << 20])), new Tree(), 1))
        .isFalse();
  }

  @Test
  void onlyTheSandboxesOfDeadRunsAreRemoved() throws IOException {
    Options options = Options.none().with(Option.SANDBOX_DIR, directory.toString());
    Path kept =
        Files.writeString(
            Files.createDirectory(directory.resolve("swaprace-report")).resolve("report.json"), "");
    Path dead = Files.createDirectory(directory.resolve("swaprace-dead"));
    Files.createFile(dead.resolve("swaprace.lock"));
    Files.createSymbolicLink(dead.resolve("link"), kept.getParent());
    try (Workspace live = new Workspace(options);
        Workspace second = new Workspace(options)) {
      assertThat(Path.of(live.file("swaprace.lock")))
          .exists()
          .isNotEqualTo(Path.of(second.file("swaprace.lock")));
    }
    assertThat(directory.toFile().list()).containsExactly("swaprace-report");
    assertThat(kept).exists();
  }

  @Test
  void everyOffenderIsNamedAndCanBeExcluded() throws Exception {
    Options options = fixture();
    Path bin = Files.createDirectories(directory.resolve("fixture/venv/bin"));
    Path interpreter = Files.createFile(directory.resolve("python3.11"));
    Files.createSymbolicLink(bin.resolve("python"), Path.of("python3"));
    Files.createSymbolicLink(bin.resolve("python3"), interpreter);
    Pinned.mkfifo(directory.toRealPath() + "/fixture/sub/pipe");
    assertThatThrownBy(() -> Fixture.read(options, Option.FIXTURE))
        .hasMessageContainingAll(
            "venv/bin/python3 -> " + interpreter + ", which leads out of it",
            "python -> python3, which leads out through venv/bin/python3",
            "sub/pipe, which is no file",
            "--exclude");
    Options noPipe = options.with(Option.EXCLUDE, "**/pipe");
    assertThat(Fixture.read(noPipe.with(Option.EXCLUDE, "venv"), Option.FIXTURE).items())
        .containsOnlyKeys(".", "sub");
    assertThat(Fixture.read(noPipe.with(Option.EXCLUDE, "**/python3"), Option.FIXTURE).items())
        .containsOnlyKeys(".", "sub", "venv", "venv/bin", "venv/bin/python");
  }

  @Test
  void aLeftoverOfAnyDepthIsRemoved() throws IOException {
    Path dead = Files.createDirectory(directory.resolve("swaprace-dead"));
    Files.createFile(dead.resolve("swaprace.lock"));
    Path tree = Files.createDirectory(dead.resolve("d"));
    for (int depth = 0; depth < 20_000; depth++) {
      Path above = Files.createDirectory(dead.resolve("above"));
      Files.move(tree, above.resolve("d"));
      Files.move(above, tree);
    }
    new Workspace(Options.none().with(Option.SANDBOX_DIR, directory.toString())).close();
    assertThat(directory).isEmptyDirectory();
  }
}
