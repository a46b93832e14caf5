package dev.swaprace.internal.catalogue;

import dev.swaprace.Outcome;
import dev.swaprace.Sandbox;
import dev.swaprace.Scenario;
import dev.swaprace.Swap;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.internal.systems.Defence;
import dev.swaprace.internal.systems.ScanWriter;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import dev.swaprace.targets.ReportWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Attack each of the scanner's three writers, which is what shows that one was forgotten. */
public final class WriterScenarios {
  private static final String FILE = "out/scan.json";

  private WriterScenarios() {}

  static List<Scenario> all() {
    Suite<ReportWriter> suite =
        new Suite<ReportWriter>("3 report writer")
            .version("vulnerable", new ScanWriter(Set.of(), Defence.all()))
            .version(
                "half fixed",
                new ScanWriter(
                    Set.of(ReportWriter.Product.REPORT, ReportWriter.Product.BASELINE),
                    Defence.all()))
            .version("fixed", new ScanWriter(Set.of(ReportWriter.Product.values()), Defence.all()))
            .pluggedIn(ReportWriter.class);
    for (ReportWriter.Product product : ReportWriter.Product.values()) {
      add(suite, product);
    }
    return suite.scenarios();
  }

  private static void add(Suite<ReportWriter> suite, ReportWriter.Product product) {
    Set<String> unfixed =
        product == ReportWriter.Product.BATCH
            ? Set.of("vulnerable", "half fixed")
            : Set.of("vulnerable");
    Function<Harm, Map<String, Harm>> red =
        harm -> unfixed.stream().collect(Collectors.toMap(name -> name, name -> harm));
    String name = Words.of(product) + ", ";
    suite.add(
        name + "planted link",
        red.apply(Harm.OVERWRITE),
        (version, box) -> race(version, product, box, Swap.swap(FILE).beforeStart()));
    suite.add(
        name + "leaf swapped",
        red.apply(Harm.OVERWRITE),
        (version, box) -> race(version, product, box, Swap.swap(FILE)));
    suite.add(
        name + "parent swapped",
        red.apply(Harm.OVERWRITE),
        (version, box) -> race(version, product, box, Swap.swap("out")));
    suite.addExcept(
        unfixed,
        name + "parent swapped once open",
        Map.of(),
        (version, box) -> {
          race(version, product, box, Swap.swap("out").before(Operation.RENAME, FILE));
          Suite.require(Suite.holds(box, FILE, "new"), "the file is written in the held directory");
        });
    suite.add(
        name + "hard link",
        red.apply(Harm.OVERWRITE),
        (version, box) ->
            Suite.require(
                race(version, product, box, Swap.move("hardlink", "", FILE).beforeStart())
                    .succeeded(),
                "the write succeeds"),
        Suite.WARNINGS);
    suite.add(
        name + "FIFO",
        red.apply(Harm.HANG),
        (version, box) -> race(version, product, box, Swap.move("fifo", "", FILE).beforeStart()),
        Suite.WARNINGS);
    suite.add(
        name + "a call fails",
        Map.of(),
        (version, box) -> {
          Outcome outcome = job(version, product, box);
          Suite.require(
              Suite.holds(box, FILE, outcome.succeeded() ? "new" : "old")
                  && Suite.onlyHolds(box, "out", "scan.json"),
              "one whole file is left, and no temp file");
        },
        "moves=fail");
    suite.addExcept(
        unfixed,
        name + "concurrent writers",
        Map.of(),
        (version, box) -> {
          box.directory("out");
          List<String> reports = List.of("a".repeat(50_000), "b".repeat(90_000));
          box.race(
              () -> {
                ExecutorService writers = Executors.newFixedThreadPool(2);
                List<Callable<Boolean>> jobs =
                    reports.stream()
                        .<Callable<Boolean>>map(
                            text ->
                                () -> {
                                  version.write(product, box.root(), FILE, () -> text);
                                  return true;
                                })
                        .toList();
                try {
                  for (Future<Boolean> job : writers.invokeAll(jobs)) {
                    job.get();
                  }
                } finally {
                  writers.shutdown();
                }
              });
          Suite.require(
              Suite.holds(box, FILE, reports.get(0), reports.get(1)), "one whole report is left");
        },
        Suite.NO_ATTACK);
    suite.add(
        name + "unscripted search",
        red.apply(Harm.OVERWRITE),
        (version, box) -> job(version, product, box));
  }

  /** Replace one file, with no script and no assertion. */
  public static Outcome job(ReportWriter version, ReportWriter.Product product, Sandbox box) {
    box.file(FILE, "old");
    return box.race(() -> version.write(product, box.root(), FILE, () -> "new"));
  }

  private static Outcome race(
      ReportWriter version, ReportWriter.Product product, Sandbox box, Swap swap) {
    box.file(FILE, "old");
    return box.race(swap, () -> version.write(product, box.root(), FILE, () -> "new"));
  }
}
