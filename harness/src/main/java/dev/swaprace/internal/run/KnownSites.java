package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.SiteSource;
import dev.swaprace.internal.model.call.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Spare a run the stacks that the clean run has shown. */
final class KnownSites {
  private final Map<CallKey, Site> usual;
  private final Set<List<Object>> confirmed = new HashSet<>();

  /** Take the clean run's sites; or none, to read every stack. */
  KnownSites(Map<CallKey, Site> usual) {
    this.usual = usual;
  }

  /**
   * Give a call's site. One that may do harm has its stack read, since a move may have led to other
   * code that makes the same call. Once will do for a loop.
   */
  Site of(Call call, SiteSource source) {
    Site twin = usual.get(call.key());
    if (twin == null || !twin.key().equals(Site.call(call.request()))) {
      return source.read();
    }
    boolean meetsAttacker = call.escaped() || call.steps().stream().anyMatch(Step::isAttackers);
    List<Object> situation =
        List.of(
            twin,
            call.failed(),
            call.subject().kind(),
            call.steps().stream().filter(Step::isAttackers).map(Step::role).toList());
    if (call.request().checks() || !meetsAttacker || confirmed.contains(situation)) {
      return twin;
    }
    Site site = source.read();
    if (site.equals(twin)) {
      confirmed.add(situation);
    }
    return site;
  }
}
