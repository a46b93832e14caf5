package dev.swaprace.internal.render;

import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.report.Cause;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lay out the remedies of one scenario's causes, so that each piece of code is shown once. */
final class Remedies {
  private final Map<String, Integer> shownUnder = new HashMap<>();

  /** Say how to fix the first of some causes, which has this number, and how to allow them all. */
  void add(StringBuilder out, List<Cause> causes, int number) {
    String fix = causes.get(0).lead().fix();
    List<String> code = Fixes.code(fix);
    Integer earlier = code.isEmpty() ? null : shownUnder.putIfAbsent(fix, number);
    FindingText.field(out, "Fix", Fixes.words(fix));
    (earlier == null ? code : List.of("Its code is shown under cause " + earlier + "."))
        .forEach(line -> FindingText.field(out, "", line));
    FindingText.field(out, "Allow", CauseWords.allowance(causes));
  }
}
