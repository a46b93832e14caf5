package dev.swaprace.oracle;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.Scenario;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A program that works on several directories in turn, and on one of them with a part missing.
 *
 * @param goesOn whether it goes on to the next after a refusal
 */
record Loop(Program usual, Program odd, int oddItem, boolean goesOn) {
  private static final int ITEMS = 6;

  /** The tests that make no call in the root. */
  private static final Set<Program.Test> UNSEEN =
      EnumSet.of(
          Program.Test.HELD_IN_ROOT,
          Program.Test.HELD_PREFIX,
          Program.Test.HELD_OWNER,
          Program.Test.HELD_MODE,
          Program.Test.BYTES_READ,
          Program.Test.ARRIVED_NOT_LINK);

  /**
   * Put a loop round each program. The first or the last item may lack any part; one between only a
   * part that its calls show.
   */
  static List<Loop> draw(long seed, int count) {
    Random random = new Random(seed);
    List<Loop> loops = new ArrayList<>();
    for (Program usual : Grammar.draw(seed, count)) {
      int item = List.of(0, 2, ITEMS - 1).get(random.nextInt(3));
      List<Program> odd =
          Stream.concat(usual.smaller(), usual.lessCareful())
              .filter(other -> item != 2 || unseen(other).equals(unseen(usual)))
              .filter(other -> new BruteForce(other, "/s").works())
              .toList();
      loops.add(
          new Loop(
              usual,
              odd.isEmpty() || random.nextInt(4) == 0 ? usual : odd.get(random.nextInt(odd.size())),
              item,
              random.nextBoolean()));
    }
    return loops;
  }

  private static List<Object> unseen(Program program) {
    return List.of(
        program.fallback(),
        program.quiet(),
        Stream.of(program.beforePin(), program.afterPin(), program.afterUse())
            .flatMap(List::stream)
            .filter(check -> UNSEEN.contains(check.test()))
            .toList());
  }

  ScenarioReport search(boolean exhaustive) {
    Kernel kernel = new RealKernel();
    Scenario scenario =
        Scenario.of(
            "loop",
            box -> {
              String root = box.root().toString();
              kernel.writeFile(root + "/version", "1", 0600);
              List<Execution> items = new ArrayList<>();
              for (int item = 0; item < ITEMS; item++) {
                String granted = box.grant("granted" + item).toString();
                Program program = item == oddItem ? odd : usual;
                program.setUpItem(kernel, root + "/d" + item, granted);
                items.add(
                    new Execution(
                        program,
                        kernel,
                        root,
                        "d" + item,
                        granted,
                        (path, follows, crosses) -> false));
              }
              box.race(() -> items.forEach(this::run));
            });
    return Search.run(
        ScenarioDefinition.of(
            scenario
                .with("reach", usual.isShared() ? "sticky" : "contents")
                .with("budget", "10m")
                .with("exhaustive", "" + exhaustive)),
        Progress.NONE);
  }

  private void run(Execution item) {
    try {
      item.run();
    } catch (Execution.Refusal | Kernel.Failure stopped) {
      if (!goesOn) {
        throw stopped;
      }
    }
  }

  /** List what two searches must agree on. */
  static Set<String> outcome(ScenarioReport report) {
    return Stream.concat(
            Stream.of(report.verdict().name()),
            report.findings().stream()
                .map(
                    finding ->
                        finding.id()
                            + " "
                            + finding.severity()
                            + " "
                            + finding.harm()
                            + " "
                            + finding.timing()))
        .collect(toSet());
  }
}
