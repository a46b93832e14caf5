package dev.swaprace.internal.migration;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.report.Finding;
import java.util.List;
import java.util.function.Function;

/** Say how an earlier release gave a finding its {@code cause}. */
interface IdScheme {
  /**
   * Each scheme that is no longer today's, the oldest first. A change of ids adds one at the end.
   */
  List<IdScheme> ALL = List.of(new IdsOf3eff070(), new IdsOf4d75741());

  /** Give the cause of each harm or audit rule at a site, in a search with this clean run. */
  Function<Found, String> inSearch(String scenario, List<Call> clean);

  /** Give the cause of a flag of an audit. */
  String inAudit(String audit, Finding flag);
}
