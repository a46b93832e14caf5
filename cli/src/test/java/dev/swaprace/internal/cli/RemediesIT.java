package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.system.text.Paths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each shape of bug gets its own remedy, and the code of that remedy turns it green. */
@Tag("slow")
class RemediesIT {
  @TempDir static Path crates;
  @TempDir Path place;

  /** Build a program, and give the words that start it under {@code swaprace check}. */
  private List<String> built(User user, FaultyProgram program, String work) throws Exception {
    user.file(program.file, program.doing(work));
    List<String> compiled = List.of("--", "{here}/app");
    return switch (program) {
      case JAVA -> {
        String libraries = User.installed("swaprace/lib") + "/*";
        User.run(
            place,
            Map.of("LC_ALL", "C.UTF-8"),
            System.getProperty("java.home") + "/bin/javac",
            "-proc:none",
            "-cp",
            libraries,
            "App.java");
        yield List.of("--java", "App", "--class-path", ".:" + libraries, "--");
      }
      case PYTHON -> List.of("--", User.program("python3"), "-S", "{here}/app.py");
      case NODE -> List.of("--", User.tool("node-newest/bin/node"), "{here}/app.cjs");
      case SHELL -> List.of("--", "bash", "{here}/app.sh");
      case C -> {
        User.run(place, Map.of(), User.program("gcc"), "-g", "-w", "-o", "app", "app.c");
        yield compiled;
      }
      case GO -> {
        Map<String, String> environment =
            Map.of(
                "CGO_ENABLED",
                "0",
                "GOCACHE",
                Path.of("target/go-cache").toAbsolutePath().toString());
        User.run(place, environment, User.tool("go/bin/go"), "build", "-o", "app", "main.go");
        yield compiled;
      }
      case RUST -> {
        user.file(
            "Cargo.toml",
            """
            package = { name = "app", version = "0.1.0", edition = "2021" }
            dependencies = { cap-std = "3", libc = "0.2", tempfile = "3" }
            """);
        Map<String, String> environment = Map.of("CARGO_TARGET_DIR", crates.toString());
        User.run(
            place,
            environment,
            "sh",
            "-ec",
            "cargo build -q; cp \"$CARGO_TARGET_DIR\"/debug/app .");
        yield compiled;
      }
    };
  }

  private User.Result check(User user, List<String> program, String name, String... options)
      throws Exception {
    return user.swaprace(
        Stream.of(
                List.of("check", "--fixture", "fixture", "--budget", "5m"),
                List.of(options),
                program,
                List.of(name.isEmpty() ? "unused" : "{root}", name))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  private void remedyWorks(FaultyProgram program, Shape shape) throws Exception {
    String name =
        switch (shape) {
          case BENEATH, APPEND_BENEATH, READ_BENEATH, MODE_BENEATH, MOVE_BENEATH, DELETE_BENEATH ->
              "tree/file";
          case PRUNE, WALK, REMOVE -> "tree";
          case FILE, APPEND, READ, MODE -> "file";
          case TEMP_FILE, TEMP_DIRECTORY, TEMP_READ -> "";
        };
    User user = new User(place);
    Files.createDirectory(place.resolve("fixture"));
    if (!shape.isTemporary()) {
      user.file("fixture/" + (name.equals("file") ? name : "tree/file"), "old");
    }
    if (shape == Shape.PRUNE) {
      user.file("fixture/tree/old/a.bak", "old");
    }
    List<String> faulty = built(user, program, program.fault(shape));
    String[] options = {"--moves", "symlink,restore,squat,toggle"};

    User.Result red = check(user, faulty, name, options).expect(1);
    String fix = Cause.of(red.scenario()).get(0).lead().fix();

    assertThat(fix).endsWith(Fixes.of(Language.valueOf(program.name()), shape));
    assertThat(red.out()).contains(Fixes.code(fix));
    List<String> fixed = built(user, program, String.join("\n", Fixes.code(fix)));
    assertThat(check(user, fixed, name).expect(0).out()).doesNotContain("each run got a new");
  }

  @Test
  @Tag("bulk")
  void safeDirIsProvedInOneJvm() throws Exception {
    remedyWorks(FaultyProgram.JAVA, Shape.REMOVE);
  }

  static Stream<Arguments> all() {
    return Stream.of(FaultyProgram.values())
        .flatMap(program -> Stream.of(Shape.values()).map(shape -> Arguments.of(program, shape)));
  }

  @ParameterizedTest
  @MethodSource("all")
  @Tag("bulk")
  void eachRemedyTurnsItsExampleGreen(FaultyProgram program, Shape shape) throws Exception {
    remedyWorks(program, shape);
  }

  @ParameterizedTest
  @EnumSource
  @Tag("bulk")
  void aHostileNameIsRefused(FaultyProgram program) throws Exception {
    User user = new User(place).file("fixture/file", "old");
    String[] options = {"--expect-exit", "any", "--trust", "**", "--reach", "contents"};
    String name = "../" + Paths.leaf(new Layout("/").outside()) + "/secret";

    User.Result red = check(user, built(user, program, program.fault(Shape.FILE)), name, options);
    String fix = Cause.of(red.expect(1).scenario()).get(0).lead().fix();

    assertThat(fix).isEqualTo(Fixes.hostileName(Language.valueOf(program.name())));
    check(user, built(user, program, String.join("\n", Fixes.code(fix))), name, options).expect(0);
  }
}
