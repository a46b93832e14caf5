package dev.swaprace.internal.explore;

import dev.swaprace.internal.driver.Estimate;
import dev.swaprace.internal.driver.MissingWork;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Draw schedules and fixtures, run them, and shrink what does harm. Runs go in generations of a
 * fixed size and are read in order, so the findings do not depend on the number of jobs.
 */
public final class Fuzzer implements Frontier.Order {
  private static final int GENERATION = 16;

  /** How many of a generation may come from the frontier, and not be drawn. */
  private static final int SUGGESTED = 6;

  /** How many may wait for each row of the table. */
  private static final int MAX_WAITING = 256;

  /** Forgetting costs only some repeated runs, and keeps the heap flat. */
  private static final int MAX_REMEMBERED = 10_000;

  private final SearchContext context;
  private final Corpus corpus = new Corpus();
  private final Frontier frontier;
  private final Mutator mutator;
  private final Set<Integer> tried = new HashSet<>();
  private final Map<String, Integer> shrunkFrom = new HashMap<>();
  private int runs;
  private int attacked;

  /** Whether the target has come upon something that was added to its fixture. */
  private boolean additionMet;

  public Fuzzer(SearchContext context) {
    this.context = context;
    frontier = new Frontier(context, new CallMap(), Set.of(Answer.values()), this);
    mutator = new Mutator(context);
  }

  @Override
  public int tier(Candidate candidate) {
    return 0;
  }

  @Override
  public Object kind(Candidate candidate) {
    return candidate.answer();
  }

  @Override
  public int room() {
    return MAX_WAITING;
  }

  /** Refuse a scenario that cannot be fuzzed, and give it a seed if it has none. */
  public static ScenarioDefinition prepare(ScenarioDefinition definition) {
    try {
      Class.forName("net.jqwik.engine.JqwikTestEngine", false, Fuzzer.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      throw new UsageException(
          "The fuzzer needs jqwik, which is an optional dependency. Add net.jqwik:jqwik:1.9.3 to"
              + " the test class path.",
          e);
    }
    if (definition.options().shard().count() > 1) {
      throw new UsageException(
          "The fuzzer cannot be sharded. Give each machine a seed of its own.");
    }
    Options options =
        definition.options().has(Option.SEED)
            ? definition.options()
            : definition.options().with(Option.SEED, newSeed());
    return definition.with(options);
  }

  public static String newSeed() {
    return Integer.toString(ThreadLocalRandom.current().nextInt(1 << 30));
  }

  public Coverage.Sample sample() {
    Options options = context.options();
    String seed = Long.toString(options.seed());
    int wanted = options.runs().orElse(Integer.MAX_VALUE);
    boolean feedback = options.feedback();
    RunResult clean = context.baseline().clean();
    corpus.offer(clean);
    frontier.firstMoves().forEach(frontier::add);
    boolean goOn = true;
    try (Draws draws = new Draws(options.seed())) {
      while (goOn && runs < wanted && !context.runner().outOfTime()) {
        List<Schedule> suggested = feedback ? suggested() : List.of();
        List<Schedule> generation = new ArrayList<>(suggested);
        // A schedule that has run is passed over, unless there is little else left to draw.
        for (int round = 0; generation.size() < GENERATION; round++) {
          for (List<Draws.Edit> edits : draws.next(GENERATION - generation.size())) {
            Schedule schedule = mutator.mutate(feedback ? corpus.next() : clean, edits);
            if (isNew(schedule) || round > 8) {
              generation.add(schedule);
            }
          }
        }
        for (RunResult run :
            context.runner().runAll(generation.subList(0, Math.min(GENERATION, wanted - runs)))) {
          read(run, suggested.contains(run.schedule()));
          goOn = context.report(runs, options.runs().orElse(0)) && !context.failedFast();
          if (!goOn) {
            break;
          }
        }
      }
    }
    if (context.runner().failure() != null || context.failedFast()) {
      return new Coverage.Sample(seed, runs, corpus.traces());
    }
    if (runs == 0 || (options.has(Option.RUNS) && runs < wanted)) {
      context
          .remarks()
          .reason(
              "The budget ended after "
                  + Text.count(runs, "run")
                  + (options.has(Option.RUNS) ? " of " + wanted : "")
                  + ". "
                  + (runs > 0 ? Estimate.ofRuns(runs, wanted, options) : "")
                  + "Raise --budget, or lower --runs.");
    } else if (attacked == 0) {
      context
          .remarks()
          .reason(
              "No move fired in "
                  + Text.count(runs, "run")
                  + ", so this proves nothing. Widen the reach, or raise --runs.");
    }
    if (!additionMet) {
      MissingWork.check(clean, options, context.remarks());
    }
    return new Coverage.Sample(seed, runs, corpus.traces());
  }

  private List<Schedule> suggested() {
    List<Schedule> taken = new ArrayList<>();
    while (taken.size() < SUGGESTED && frontier.peek().isPresent()) {
      Optional.of(frontier.take().schedule()).filter(this::isNew).ifPresent(taken::add);
    }
    return taken;
  }

  private boolean isNew(Schedule schedule) {
    if (tried.size() >= MAX_REMEMBERED) {
      tried.clear();
    }
    return tried.add((schedule.label() + schedule.additions()).hashCode());
  }

  private void read(RunResult run, boolean suggested) {
    runs++;
    context.collector().remark(run);
    mutator.learn(run);
    boolean novel = corpus.offer(run);
    List<Finding> findings =
        run.fired().isEmpty() ? List.of() : context.collector().findingsOf(run);
    if ((novel || suggested)
        && context.options().feedback()
        && !run.fired().isEmpty()
        && frontier.size() < MAX_REMEMBERED) {
      frontier.extend(run, findings);
    }
    additionMet =
        additionMet
            || run.schedule().additions().stream()
                .anyMatch(
                    addition ->
                        run.trace().stream()
                            .anyMatch(call -> call.step(new EntryName(addition.name())) != null));
    if (run.fired().isEmpty()) {
      return;
    }
    attacked++;
    for (Finding finding : findings) {
      // Shrinking finds a local minimum, so a later and smaller run of the same cause gets its turn
      // too.

      if (finding.example().schedule().size()
          < shrunkFrom.getOrDefault(finding.id(), Integer.MAX_VALUE)) {
        Finding smallest = shrink(finding);
        if (smallest != null) {
          shrunkFrom.merge(smallest.id(), smallest.example().schedule().size(), Math::min);
          context.collector().count(smallest, true);
        }
      } else {
        context.collector().count(finding, false);
      }
    }
  }

  /** Return the smallest form of a finding, or null if the generated fixture alone causes it. */
  private @Nullable Finding shrink(Finding found) {
    AtomicReference<Finding> best = new AtomicReference<>(found);
    Shrinker.Trial trial =
        schedule -> {
          Finding again =
              context.collector().find(context.runner().run(schedule, Plan.Purpose.ATTACK), found);
          if (again == null) {
            return null;
          }
          best.set(again);
          return again.example().schedule();
        };
    Shrinker shrinker = new Shrinker(trial, context::moveOf, context.runner()::outOfTime);
    Shrinker.End end = shrinker.shrink(found.example().schedule());
    if (end == Shrinker.End.OUT_OF_TIME) {
      context
          .remarks()
          .note(
              "The budget ended while a finding was being shrunk, so its example may not be the"
                  + " smallest.");
    }
    return end == Shrinker.End.NEEDS_NO_MOVE ? null : best.get();
  }
}
