package dev.swaprace.internal.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.Samples;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergeTest {
  private static Report shard(
      int shard, int shards, Reach reach, String entry, Finding... findings) {
    return Samples.report(
        Samples.scenario(
            "s",
            Samples.coverage(Coverage.Mode.SEARCH, reach, shard, shards, entry),
            List.of(),
            findings));
  }

  private static Report shard(int shard, int shards, Finding... findings) {
    return shard(shard, shards, Reach.ROOT, "old", findings);
  }

  @Test
  void findingsOfOneCauseMergeIntoTheWorstAndCountsAddUp() {
    Finding warning =
        Samples.finding("c", Harm.DELETE, Severity.WARNING, "old").withAccepted("only a hard link");
    Report merged =
        Merge.of(List.of(shard(3, 3), shard(1, 3, warning), shard(2, 3, Samples.error("c"))));
    ScenarioReport scenario = merged.scenarios().get(0);
    assertThat(merged.verdict()).isEqualTo(Verdict.RED);
    assertThat(scenario.findings()).containsExactly(Samples.error("c").withCount(4));
    assertThat(scenario.schedules()).isEqualTo(12);
    assertThat(scenario.coverage().shards()).isEqualTo(1);
    assertThat(scenario.coverage().map().get(1).cells())
        .contains(new Coverage.Cell(new EntryName("old"), 6, 6, 3, 0, 0));
  }

  @Test
  void aMissingShardIsInconclusiveEvenWhenRenderedAgain() {
    Report merged = Merge.of(List.of(shard(1, 3), shard(3, 3)));
    assertThat(merged.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(merged.scenarios().get(0).reasons())
        .singleElement()
        .asString()
        .contains("lacks shard 2/3");
    assertThat(Merge.of(List.of(merged))).isEqualTo(merged);
    assertThat(Merge.of(List.of(shard(1, 3))).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThatThrownBy(() -> Merge.of(List.of(merged, shard(2, 3))))
        .hasMessageContaining("already a merge");
  }

  @Test
  void shardsThatSawDifferentCallsAreInconclusive() {
    assertThat(Merge.of(List.of(shard(1, 2), shard(2, 2))).verdict()).isEqualTo(Verdict.GREEN);
    assertThat(Merge.of(List.of(shard(1, 2), shard(2, 2, Reach.ROOT, "other"))).verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void repeatedOrUnlikeShardsAreRefused() {
    assertThatThrownBy(() -> Merge.of(List.of(shard(1, 2), shard(1, 2))))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("shard 1/2 twice");
    assertThatThrownBy(() -> Merge.of(List.of(shard(1, 1), shard(1, 1))))
        .hasMessageContaining("swaprace compare");
    assertThatThrownBy(() -> Merge.of(List.of(shard(1, 2), shard(2, 3))))
        .hasMessageContaining("number of shards");
    assertThatThrownBy(() -> Merge.of(List.of(shard(1, 2), shard(2, 2, Reach.CONTENTS, "old"))))
        .hasMessageContaining("--reach");
  }

  @Test
  void anIdIsStaleOnlyIfNoShardHasIt(@TempDir Path directory) throws IOException {
    Accepted accepted =
        Accepted.read(
            Files.writeString(
                directory.resolve("a"), Samples.error("c").id() + " fine\n00000000 gone"));
    Report merged =
        Merge.of(
            List.of(accepted.apply(shard(1, 2)), accepted.apply(shard(2, 2, Samples.error("c")))));
    assertThat(merged.verdict()).isEqualTo(Verdict.GREEN);
    assertThat(merged.notes()).singleElement().asString().contains("00000000 is stale");
  }

  @Test
  void theAuditsOfSeveralModulesAddUp() {
    Coverage coverage = Samples.coverage(Coverage.Mode.AUDIT, Reach.ROOT, 1, 1, "a");
    Finding shared = Samples.finding("shared", Harm.AUDIT, Severity.WARNING, "a");
    Finding own = Samples.finding("own", Harm.AUDIT, Severity.WARNING, "a");
    Report merged =
        Merge.of(
            List.of(
                Samples.report(Samples.scenario("audit", coverage, List.of(), shared)),
                Samples.report(
                    Samples.scenario(
                        "audit", coverage, List.of("A JVM was killed."), shared, own))));
    assertThat(merged.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(merged.scenarios().get(0).findings()).containsExactly(shared.withCount(4), own);
  }

  @Test
  void differentScenariosStandSideBySide() {
    assertThat(
            Merge.of(
                List.of(
                    Samples.report(Samples.scenario("a")), Samples.report(Samples.scenario("b")))))
        .isEqualTo(Samples.report(Samples.scenario("a"), Samples.scenario("b")));
  }
}
