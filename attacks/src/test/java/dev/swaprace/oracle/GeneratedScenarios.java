package dev.swaprace.oracle;

import dev.swaprace.Scenario;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Offer generated programs as scenarios, through the public API alone, so that any release can run
 * them. The environment variable ORACLE gives the seed and the range, as in "1 0 250".
 */
public final class GeneratedScenarios implements Scenario.Provider {
  @Override
  public List<Scenario> scenarios() {
    int[] asked =
        Stream.of(System.getenv("ORACLE").split(" ")).mapToInt(Integer::parseInt).toArray();
    List<Program> programs = Grammar.draw(asked[0], asked[2]);
    return IntStream.range(asked[1], asked[2])
        .mapToObj(number -> of("" + number, programs.get(number)))
        .toList();
  }

  static Scenario of(String name, Program program) {
    Kernel kernel = new RealKernel();
    return Scenario.of(
            name,
            box -> {
              String root = box.root().toString();
              String granted = box.grant("granted").toString();
              program.setUp(kernel, root, granted);
              box.race(
                  new Execution(program, kernel, root, granted, (path, follows, crosses) -> false)
                      ::run);
            })
        .with("reach", program.isShared() ? "sticky" : "contents")
        .with("budget", "10m");
  }
}
