package dev.swaprace.internal.driver;

import dev.swaprace.internal.judge.RootPaths;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Work;
import dev.swaprace.internal.model.secret.Outline;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Tree;
import dev.swaprace.internal.run.watch.EntryStates;
import dev.swaprace.internal.run.watch.TerritoryWatch;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Sum up the clean runs for the report, with only what both of them agree on. */
public final class CleanRuns {
  private CleanRuns() {}

  public static CleanRun of(Baseline baseline, RootPaths trust, Options options) {
    RunResult clean = baseline.clean();
    TerritoryWatch.Seen earlier = baseline.earlier().seen();
    Set<CleanRun.Item> fixture = new TreeSet<>();
    clean
        .seen()
        .states()
        .forEach(
            (name, state) -> {
              String other = earlier.states().get(name);
              if (other != null) {
                fixture.add(new CleanRun.Item(name, EntryStates.shared(state, other)));
              }
            });
    given(baseline.script(), options)
        .forEach(
            (name, item) ->
                fixture.add(
                    new CleanRun.Item(
                        CleanRun.GIVEN.resolve(name),
                        EntryStates.of(item.kind(), item.mode(), item.content()))));
    Work work = clean.seen().work().sharedWith(earlier.work());
    return new CleanRun(
        List.copyOf(fixture),
        new Work(
            work.deletes(),
            work.writes(),
            work.creates(),
            work.alters(),
            work.reads(),
            work.changes() || !clean.changesElsewhere().isEmpty()),
        options.expectedExit() == Options.ANY_EXIT && clean.ending().exitCode() != 0,
        trust.trusted(),
        trust.guarded(),
        baseline.script().assertions(),
        baseline.script().inWords(),
        1);
  }

  /** List the target's inputs that lie in no territory. */
  private static Map<String, Tree.Item> given(Script script, Options options) {
    Map<String, Tree.Item> given = new HashMap<>();
    Fixture.read(options, Option.HOME)
        .items()
        .forEach((name, item) -> given.put(Paths.join("home", name), item));
    script
        .supplied()
        .forEach((name, content) -> given.put("decoys/" + name.path(), Tree.Item.file(content)));
    String input = options.path(Option.STDIN);
    Optional.ofNullable(input)
        .flatMap(RunSecrets::inputIn)
        .ifPresent(
            text ->
                given.put(CleanRun.STDIN.leaf(), Tree.Item.file(Bytes.encode(Outline.of(text)))));
    return given;
  }
}
