package dev.swaprace.internal.fuzz;

import dev.swaprace.internal.options.Option;
import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.report.Coverage;
import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.search.Campaign;
import dev.swaprace.internal.search.MissingWork;
import dev.swaprace.internal.search.Progress;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.search.Sighting;
import dev.swaprace.internal.search.Subject;
import dev.swaprace.internal.text.Text;
import dev.swaprace.internal.text.UsageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Draw schedules and fixtures, run them, and shrink what does harm. Runs go in generations of a
 * fixed size and are read in order, so the findings do not depend on the number of jobs.
 */
public final class Fuzzer {
  private static final int GENERATION = 16;

  /** Forgetting costs only some repeated runs, and keeps the heap flat. */
  private static final int MAX_REMEMBERED = 10_000;

  private final Campaign campaign;
  private final Corpus corpus = new Corpus();
  private final Mutator mutator;
  private final Set<Integer> tried = new HashSet<>();
  private final Map<String, Integer> shrunkFrom = new HashMap<>();
  private int runs;
  private int attacked;

  /** Whether the target has come upon something that was added to its fixture. */
  private boolean additionMet;

  private Fuzzer(Campaign campaign) {
    this.campaign = campaign;
    mutator = new Mutator(campaign);
  }

  public static ScenarioReport run(Subject subject, Progress progress) {
    try {
      Class.forName("net.jqwik.engine.JqwikTestEngine", false, Fuzzer.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      throw new UsageException(
          "The fuzzer needs jqwik, which is an optional dependency. Add net.jqwik:jqwik:1.9.3 to"
              + " the test class path.",
          e);
    }
    if (subject.options().shard().count() > 1) {
      throw new UsageException(
          "The fuzzer cannot be sharded. Give each machine a seed of its own.");
    }
    Options options =
        subject.options().has(Option.SEED)
            ? subject.options()
            : subject.options().with(Option.SEED, newSeed());
    return Search.sample(
        subject.with(options), campaign -> new Fuzzer(campaign).sample(), progress);
  }

  public static String newSeed() {
    return Integer.toString(ThreadLocalRandom.current().nextInt(1 << 30));
  }

  private Coverage.Sample sample() {
    Options options = campaign.options();
    String seed = options.text(Option.SEED, "0").strip();
    int wanted = options.number(Option.RUNS, Integer.MAX_VALUE);
    boolean feedback = options.isOn(Option.FEEDBACK, true);
    RunResult clean = campaign.baseline().clean();
    corpus.offer(clean);
    boolean goOn = true;
    try (Draws draws = new Draws(Long.parseLong(seed))) {
      while (goOn && runs < wanted && !campaign.runner().outOfTime()) {
        List<Schedule> generation = new ArrayList<>();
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
            campaign.runner().runAll(generation.subList(0, Math.min(GENERATION, wanted - runs)))) {
          read(run);
          goOn =
              campaign
                  .progress()
                  .update(runs, options.number(Option.RUNS, 0), campaign.ledger().errors());
          if (!goOn) {
            break;
          }
        }
      }
    }
    if (campaign.runner().failure() != null) {
      return new Coverage.Sample(seed, runs, corpus.traces());
    }
    if (runs == 0 || (options.has(Option.RUNS) && runs < wanted)) {
      campaign
          .remarks()
          .reason(
              "The budget ended after "
                  + Text.count(runs, "run")
                  + (options.has(Option.RUNS) ? " of " + wanted : "")
                  + ". Raise --budget, or lower --runs.");
    } else if (attacked == 0) {
      campaign
          .remarks()
          .reason(
              "No move fired in "
                  + Text.count(runs, "run")
                  + ", so this proves nothing. Widen the reach, or raise --runs.");
    }
    if (!additionMet) {
      MissingWork.check(clean, campaign.remarks());
    }
    return new Coverage.Sample(seed, runs, corpus.traces());
  }

  private boolean isNew(Schedule schedule) {
    if (tried.size() >= MAX_REMEMBERED) {
      tried.clear();
    }
    return tried.add((schedule.label() + schedule.additions()).hashCode());
  }

  private void read(RunResult run) {
    runs++;
    campaign.ledger().remark(run);
    mutator.learn(run);
    corpus.offer(run);
    additionMet =
        additionMet
            || run.schedule().additions().stream()
                .anyMatch(
                    addition ->
                        run.trace().stream().anyMatch(call -> call.step(addition.name()) != null));
    if (run.fired().isEmpty()) {
      return;
    }
    attacked++;
    for (Sighting sighting : campaign.ledger().sightings(run)) {
      // Shrinking finds a local minimum, so a later and smaller run of the same cause gets its turn
      // too.
      String key = sighting.cause() + sighting.severity();
      if (sighting.schedule().size() < shrunkFrom.getOrDefault(key, Integer.MAX_VALUE)) {
        Sighting smallest = new Shrinker(campaign).shrink(sighting);
        if (smallest != null) {
          shrunkFrom.put(key, smallest.schedule().size());
          campaign.ledger().count(smallest, true);
        }
      } else {
        campaign.ledger().count(sighting, false);
      }
    }
  }
}
