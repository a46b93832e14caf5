package dev.swaprace.internal.merge;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.text.UsageException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Put the shards of one scenario together. */
final class Shards {

  private final List<ScenarioReport> shards;
  private final ScenarioReport first;

  Shards(List<ScenarioReport> shards) {
    this.shards =
        shards.stream().sorted(Comparator.comparingInt(shard -> shard.coverage().shard())).toList();
    this.first = this.shards.get(0);
  }

  ScenarioReport merge() {
    if (shards.size() == 1
        && (first.coverage().shards() == 1 || first.coverage().shard() == Coverage.SOME_SHARDS)) {
      return first.with(first.findings(), first.reasons());
    }
    Set<Integer> present = present();
    Suite suite = suite();
    int total = first.coverage().shards();
    List<Note> notes = new ArrayList<>();
    Set<Note> reasons = new LinkedHashSet<>();
    for (ScenarioReport shard : shards) {
      notes.addAll(shard.typedNotes());
      reasons.addAll(shard.typedReasons());
      if ((suite == null && shard.calls() != first.calls())
          || !rows(shard).keySet().equals(rows(first).keySet())) {
        reasons.add(
            Note.of(
                "The shards saw different calls, so they may not add up to one search. Run them all"
                    + " on the same code and fixture."));
      }
    }
    if (present.size() < total) {
      String missing =
          IntStream.rangeClosed(1, total)
              .filter(n -> !present.contains(n))
              .limit(20)
              .mapToObj(n -> n + "/" + total)
              .collect(joining(", "));
      reasons.add(
          Note.of(
              "The merge lacks shard "
                  + missing
                  + ". Run what is missing, and merge all "
                  + total
                  + " reports."));
    }
    if (suite != null) {
      reasons = new LinkedHashSet<>(suite.reasonsOfSum(reasons));
    }
    if (suite != null && present.size() == total) {
      if (suite.count(Suite.State.OTHER_SHARD) > 0) {
        reasons.add(
            Note.of(
                "The shards' tests reached different calls, so some fell to no shard. Run them all"
                    + " on the same code, with the same command."));
      } else if (reasons.isEmpty()
          && suite.count(Suite.State.RACED) == 0
          && !(first.options().containsKey("allow-unchanged")
              && suite.count(Suite.State.LEFT_OUT) == suite.sites().size())) {
        reasons.add(
            Note.Topic.NOTHING_RACED.note(
                "Nothing was raced in any shard: see the reason beside each line."));
      }
    }
    List<Finding> findings = findings();
    Map<String, List<String>> options = new LinkedHashMap<>(first.options());
    options.remove("shard");
    return new ScenarioReport(
            first.name(),
            first.target(),
            first.verdict(),
            suite == null ? first.calls() : sum(ScenarioReport::calls),
            sum(ScenarioReport::schedules),
            List.of(),
            List.of(),
            findings,
            coverage(present.size() == total, findings),
            first.origin(),
            options)
        .saying(Note.sum(notes), List.copyOf(reasons))
        .judged();
  }

  private Set<Integer> present() {
    Set<Integer> present = new HashSet<>();
    for (ScenarioReport shard : shards) {
      Coverage coverage = shard.coverage();
      if (coverage.shard() < 1 || coverage.shard() > coverage.shards()) {
        throw refusal("is already a merge of some shards. Merge the shards' own reports.");
      }
      Map<String, Object> expected = settings(first);
      settings(shard)
          .forEach(
              (name, value) -> {
                if (!value.equals(expected.get(name))) {
                  throw refusal(
                      "ran with a different "
                          + name
                          + " in two reports. Run every shard with the same options.");
                }
              });
      if (!present.add(coverage.shard())) {
        throw refusal(
            coverage.shards() == 1
                ? "is in two reports. Give each report once, or use swaprace compare for two runs."
                : "has shard "
                    + coverage.shard()
                    + "/"
                    + coverage.shards()
                    + " twice. Give each shard's report once.");
      }
    }
    return present;
  }

  private static Map<String, Object> settings(ScenarioReport shard) {
    Coverage coverage = shard.coverage();
    Options options = Options.knownIn(shard.options());
    Map<String, Object> settings =
        new TreeMap<>(
            Map.of(
                "number of shards",
                coverage.shards(),
                "mode",
                coverage.mode(),
                "--reach",
                coverage.reach(),
                "--depth",
                coverage.depth(),
                "--moves",
                coverage.moves(),
                "--trust",
                coverage.trusted(),
                "--fail-on",
                coverage.failOn(),
                "--forbid",
                options.forbidden(),
                "--allow",
                options.all(Option.ALLOW),
                "--strict-root",
                options.strictRoot()));
    settings.put("--attacker", options.attacker(options.reach()));
    settings.put("--follows-links", options.all(Option.FOLLOWS_LINKS));
    settings.put("--no-tmp", options.attacksTmp());
    settings.put("--no-stacks", options.readsStacks());
    settings.put("--exhaustive", options.exhaustive());
    for (String name : List.of("include", "exclude", "since")) {
      settings.put(
          "--" + name,
          shard.coverage().suite() == null
              ? List.of()
              : shard.options().getOrDefault(name, List.of()));
    }
    return settings;
  }

  private UsageException refusal(String problem) {
    return new UsageException("The scenario \"" + first.label() + "\" " + problem);
  }

  private List<Finding> findings() {
    return Finding.merged(shards.stream().flatMap(shard -> shard.findings().stream()).toList());
  }

  private @Nullable Suite suite() {
    return shards.stream()
        .map(shard -> shard.coverage().suite())
        .filter(Objects::nonNull)
        .reduce((a, b) -> a.and(b, true))
        .orElse(null);
  }

  private Coverage coverage(boolean whole, List<Finding> reported) {
    Map<String, String> ids =
        Finding.standIns(
            shards.stream().flatMap(shard -> shard.findings().stream()).toList(), reported);
    Map<List<Object>, Coverage.Row> rows = new LinkedHashMap<>();
    Set<String> seeds = new LinkedHashSet<>();
    int runs = 0;
    int traces = 0;
    for (ScenarioReport shard : shards) {
      rows(shard).forEach((key, row) -> rows.merge(key, row, Shards::add));
      Coverage.Sample sample = shard.coverage().sample();
      if (sample != null) {
        seeds.add(sample.seed());
        runs += sample.runs();
        // Two shards may have seen the same traces; only the largest count is certain.
        traces = Math.max(traces, sample.traces());
      }
    }
    Coverage one = first.coverage();
    return new Coverage(
        one.mode(),
        one.reach(),
        one.depth(),
        one.moves(),
        one.trusted(),
        one.failOn(),
        sum(shard -> shard.coverage().planned()),
        whole ? 1 : Coverage.SOME_SHARDS,
        whole ? 1 : one.shards(),
        seeds.isEmpty() ? null : new Coverage.Sample(String.join(", ", seeds), runs, traces),
        rows.values().stream().map(row -> row.naming(ids)).toList(),
        sum(shard -> shard.coverage().represented()),
        suite(),
        one.clean());
  }

  /** Key the rows by what they are and not by their place, which threads can change. */
  private static Map<List<Object>, Coverage.Row> rows(ScenarioReport shard) {
    Map<List<String>, Integer> seen = new HashMap<>();
    Map<List<Object>, Coverage.Row> rows = new LinkedHashMap<>();
    for (Coverage.Row row : shard.coverage().map()) {
      List<String> call = List.of(row.verb(), row.names(), row.site());
      rows.put(List.of(call, seen.merge(call, 1, Integer::sum)), row);
    }
    return rows;
  }

  private static Coverage.Row add(Coverage.Row left, Coverage.Row right) {
    Map<EntryName, Coverage.Cell> cells = new LinkedHashMap<>();
    for (Coverage.Row row : List.of(left, right)) {
      for (Coverage.Cell cell : row.cells()) {
        cells.merge(
            cell.entry(),
            cell,
            (a, b) ->
                new Coverage.Cell(
                    a.entry(),
                    a.planned() + b.planned(),
                    a.ran() + b.ran(),
                    a.harmful() + b.harmful(),
                    a.warned() + b.warned(),
                    a.represented() + b.represented(),
                    Stream.concat(a.ids().stream(), b.ids().stream()).toList()));
      }
    }
    return new Coverage.Row(left.verb(), left.names(), left.site(), List.copyOf(cells.values()));
  }

  private int sum(ToIntFunction<ScenarioReport> figure) {
    return shards.stream().mapToInt(figure).sum();
  }
}
