package dev.swaprace.junit;

import dev.swaprace.Code;
import dev.swaprace.Outcome;
import dev.swaprace.Scenario;
import dev.swaprace.Swap;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.engine.Examiner;
import dev.swaprace.internal.engine.RunningTest;
import dev.swaprace.internal.engine.Settings;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Race a lambda inside any other test, with that test's mocks and directories. Only the lambda runs
 * again for each schedule, on the calling thread.
 *
 * <pre>{@code
 * Swaprace.fixture(dir).beforeEachRun(cache::clear).check(root -> store.at(root).save("a")).assertGreen();
 * }</pre>
 */
public final class Swaprace {
  /** Hold code that works in the root. */
  @FunctionalInterface
  public interface InRoot {
    void run(Path root) throws Throwable;
  }

  private final List<Code> before = new ArrayList<>();
  private final List<InRoot> after = new ArrayList<>();
  private Options options = Options.none();
  private @Nullable Swap swap;

  private Swaprace() {}

  /** Start each run from a copy of this directory, which is itself never changed. */
  public static Swaprace fixture(Path directory) {
    return new Swaprace().with("fixture", directory.toAbsolutePath().toString());
  }

  /** Set an option by its name on the command line, as in {@code with("depth", "1")}. */
  public Swaprace with(String option, String value) {
    options = options.with(option, value);
    return this;
  }

  public Swaprace reach(Reach reach) {
    return with("reach", Words.of(reach));
  }

  /** Make so many runs of the fuzzer in place of the search. */
  public Swaprace fuzz(int runs) {
    return with("runs", Integer.toString(runs));
  }

  /** Make one scripted swap in place of the search. */
  public Swaprace swap(Swap scripted) {
    swap = scripted;
    return this;
  }

  /** Reset what the target remembers, or a warm cache will hide its calls. */
  public Swaprace beforeEachRun(Code reset) {
    before.add(reset);
    return this;
  }

  /** Assert what must hold after the target, under every attack. */
  public Swaprace afterEachRun(InRoot assertion) {
    after.add(assertion);
    return this;
  }

  /**
   * Search the target. Go on with {@link Result#assertGreen}: a result that is dropped fails
   * nothing.
   */
  @SuppressWarnings("SystemOut")
  public Result check(InRoot target) {
    List<StackWalker.StackFrame> stack =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(frames -> frames.skip(1).toList());
    String name =
        options.text(
            Option.NAME, stack.get(0).getClassName() + "#" + RunningTest.methodOf(stack.get(0)));
    RunningTest.Place place =
        RunningTest.place(
            stack,
            name,
            options.has(Option.NAME),
            List.of(options.without(Option.FIXTURE, Option.SEED), swap == null));
    ScenarioDefinition definition =
        ScenarioDefinition.of(
                Scenario.of(
                    name,
                    box -> {
                      for (Code reset : before) {
                        reset.run();
                      }
                      Code race = () -> target.run(box.root());
                      Outcome unused = swap == null ? box.race(race) : box.race(swap, race);
                      for (InRoot assertion : after) {
                        assertion.run(box.root());
                      }
                    }))
            .with(options)
            .from(place.origin());
    Examiner examiner = new Examiner(Settings.fromSystem());
    try (Interruption unused = new Interruption()) {
      examiner.announce(place.again() ? List.of() : List.of(definition));
      try {
        ScenarioReport report = examiner.examine(definition);
        // A result that is dropped fails nothing, and must at least be seen.
        if (report.verdict() != Verdict.GREEN) {
          System.out.println(
              "Swaprace: " + Text.printable(report.label()) + " is " + report.verdict() + ".");
        }
        return new Result(report, examiner.describe(report));
      } finally {
        examiner.publish();
      }
    }
  }
}
