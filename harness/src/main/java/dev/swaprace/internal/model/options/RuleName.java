package dev.swaprace.internal.model.options;

import dev.swaprace.internal.system.text.Words;

/** Name the audit rules. */
public enum RuleName {
  ABSOLUTE_PATH,
  MULTI_COMPONENT,
  FOLLOWS_LEAF,
  CHECK_THEN_USE;

  public static RuleName parse(String word) {
    return Words.parse(RuleName.class, "audit rule", word);
  }
}
