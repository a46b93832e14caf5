package dev.swaprace.internal.run.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.model.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputsTest {
  @TempDir Path place;
  private final Inputs inputs = new Inputs("/workspace", "/reports");

  private void read(Path path) {
    Request open =
        new Request(
            Operation.OPEN, Set.of(), List.of(new PathArgument(PathArgument.CWD, path.toString())));
    int self = (int) ProcessHandle.current().pid();
    inputs.saw(open, () -> new Resolver(place.toString()).walk(open, self));
  }

  @Test
  void whatElseLiesInASharedDirectoryIsNoInput() throws IOException {
    Path shared = Files.createDirectory(place.resolve("shared"));
    Files.setAttribute(shared, "unix:mode", 01777);
    Path counters = Files.createDirectory(shared.resolve("hsperfdata_user"));
    Path data = Files.createFile(shared.resolve("data"));
    Path own = Files.createDirectory(place.resolve("own"));

    List.of(shared, counters, Files.createFile(counters.resolve("12")), data, own)
        .forEach(this::read);

    assertThat(inputs.all(Set.of()).orElseThrow())
        .containsExactlyInAnyOrder(
            new Inputs.Input(shared.toString(), false),
            new Inputs.Input(data.toString(), true),
            new Inputs.Input(own.toString(), true));
  }

  @Test
  void norIsWhatTestsLeaveInTheDirectoryOfABuild() throws IOException {
    Files.createFile(place.resolve("pom.xml"));
    Path target = Files.createDirectory(place.resolve("target"));
    Path classes = Files.createDirectory(target.resolve("classes"));
    Path report = Files.createDirectory(target.resolve("surefire-reports")).resolve("ATest.txt");
    Path sources = Files.createDirectory(place.resolve("build"));

    List.of(target, classes, Files.createFile(report), sources).forEach(this::read);

    assertThat(inputs.all(Set.of()).orElseThrow())
        .containsExactlyInAnyOrder(
            new Inputs.Input(target.toString(), false),
            new Inputs.Input(classes.toString(), true),
            new Inputs.Input(sources.toString(), true));
  }
}
