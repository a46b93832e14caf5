package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.options.RuleName;
import java.util.List;

/** Flag calls that could be redirected. */
interface AuditRule {
  static List<AuditRule> all() {
    return List.of(new AbsolutePath(), new MultiComponent(), new FollowsLeaf(), new CheckThenUse());
  }

  RuleName name();

  /** Say what a flagged call does, as the title of a finding. */
  String title();

  /**
   * Judge one path of a call.
   *
   * @param checked whether an earlier call checked the same path
   */
  boolean flags(Request request, int index, boolean checked);

  /** Say whether the danger lies in the last component, which decides the fix. */
  default boolean concernsLeaf() {
    return false;
  }

  /** Say whether a finding of this rule shows the earlier check. */
  default boolean showsCheck() {
    return false;
  }

  static AuditRule of(RuleName name) {
    return all().stream().filter(rule -> rule.name() == name).findFirst().orElseThrow();
  }
}
