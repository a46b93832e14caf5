package dev.swaprace.internal.suite;

import static dev.swaprace.internal.suite.Ways.Weight.HEAVY;
import static dev.swaprace.internal.suite.Ways.Weight.LIGHT;
import static dev.swaprace.internal.suite.Ways.Weight.SAMPLED;
import static dev.swaprace.internal.suite.Ways.Weight.STRESSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.targets.suite.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class WaysTest {
  private static final Way.Before STAT = new Way.Before("stat", false);
  private static final Way.Before UNLINK = new Way.Before("unlink", true);

  private static Way way(Way.Before before, String... guards) {
    return new Way("open", "FILE", before, Set.of(guards), false);
  }

  private static Way way(String... guards) {
    return way(Way.Before.NOTHING, guards);
  }

  private static Set<Way> standIns(Way way, Ways.Weight weight, Way... light) {
    List<Ways.Reach> reaches = new ArrayList<>(List.of(new Ways.Reach(way, 2, weight)));
    for (Way other : light) {
      reaches.add(reaches.size() - 1, new Ways.Reach(other, 2, LIGHT));
    }
    return new Ways(reaches).standInsOf(way);
  }

  @Test
  void aMixtureOfKnownCircumstancesNeedsNoSearch() {
    assertThat(standIns(way(STAT, "a", "b"), LIGHT, way("a"), way(STAT, "b")))
        .containsOnly(way("a"), way(STAT, "b"));
  }

  @Test
  void aNewGuardOrTheLackOfOneNeedsASearch() {
    for (Ways.Weight weight : List.of(LIGHT, HEAVY, STRESSED)) {
      assertThat(standIns(way("a", "b"), weight, way("a"))).isEmpty();
      assertThat(standIns(way("a"), weight, way("a", "b"))).isEmpty();
      assertThat(standIns(way("a").heeded(), weight, way(), way("a"))).isEmpty();
    }
  }

  @Test
  void aSampleShowsANewGuardButNotTheLackOfOne() {
    assertThat(standIns(way("a", "b"), SAMPLED, way("a"))).isEmpty();
    assertThat(standIns(way(), SAMPLED, way("a"))).containsOnly(way("a"));
  }

  @Test
  void aBetterGuardedWayStandsOnlyForADearOne() {
    assertThat(standIns(way(UNLINK), LIGHT, way(), way(UNLINK, "a"))).isEmpty();
    assertThat(standIns(way(UNLINK), HEAVY, way(), way(UNLINK, "a"))).isNotEmpty();
  }

  @Test
  void theDearerATestTheLessTheCallBeforeCounts() {
    assertThat(standIns(way(STAT), LIGHT, way())).isEmpty();
    assertThat(standIns(way(STAT), HEAVY, way())).containsOnly(way());
    assertThat(standIns(way(UNLINK), HEAVY, way())).isEmpty();
    assertThat(standIns(way(UNLINK), STRESSED, way())).containsOnly(way());
  }

  @Test
  void anotherKindOfFileCountsUnlessItIsChance() {
    Way missing = new Way("open", "MISSING", Way.Before.NOTHING, Set.of(), false);

    assertThat(standIns(missing, HEAVY, way())).isEmpty();
    assertThat(standIns(missing, STRESSED, way())).containsOnly(way());
  }

  @Test
  void shallowWaysStandForNoDeepOne() {
    Ways ways =
        new Ways(
            List.of(
                new Ways.Reach(way("a"), 1, LIGHT),
                new Ways.Reach(way("b"), 1, LIGHT),
                new Ways.Reach(way("a", "b"), 2, HEAVY)));

    assertThat(ways.standInsOf(way("a", "b"))).isEmpty();
  }
}
