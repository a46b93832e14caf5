package dev.swaprace.internal.audit;

import dev.swaprace.internal.call.Request;
import dev.swaprace.internal.text.Words;
import java.util.List;

/** Flag calls that could be redirected. */
public interface AuditRule {
  static List<AuditRule> all() {
    return List.of(new AbsolutePath(), new MultiComponent(), new FollowsLeaf(), new CheckThenUse());
  }

  String name();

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

  static AuditRule named(String word) {
    for (AuditRule rule : all()) {
      if (rule.name().equals(Words.normal(word))) {
        return rule;
      }
    }
    throw Words.unknown("audit rule", word, all().stream().map(AuditRule::name).toList());
  }
}
