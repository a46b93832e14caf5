package dev.swaprace.internal.compare;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import java.util.List;

/** Relate two reports in what only their loader knows, such as the release that wrote each. */
public interface Lineage {
  Lineage NONE = new Lineage() {};

  /** Say whether a finding of the later scenario has the cause of an earlier one. */
  default boolean hasCause(ScenarioReport after, Finding finding, String cause) {
    return finding.cause().equals(cause);
  }

  /**
   * Say whether the code of an earlier finding is known to be gone, so that no test can reach it.
   */
  default boolean isDeleted(Finding finding) {
    return false;
  }

  /** Say whether an earlier scenario holds a later one among others. */
  default boolean gathers(ScenarioReport before, ScenarioReport after) {
    return false;
  }

  /** List further reasons why the later run proves less. */
  default List<String> doubts(ScenarioReport before, ScenarioReport after, boolean findingsGone) {
    return List.of();
  }

  default List<String> notes(ScenarioReport before, ScenarioReport after, boolean findingsGone) {
    return List.of();
  }
}
