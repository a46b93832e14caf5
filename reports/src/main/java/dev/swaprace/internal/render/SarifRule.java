package dev.swaprace.internal.render;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.internal.run.harm.HarmKinds;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Describe one kind of finding to a code-scanning service. */
final class SarifRule {
  private static final String HELP =
      "A path is looked up afresh by every call, so whoever can write to one of its directories can"
          + " swap an entry between two calls. Open each directory once without following links,"
          + " and work through that descriptor with bare names. Each alert gives the fix for its"
          + " language, and the command that shows it again.";

  private final Finding first;
  private final Set<String> tags = new TreeSet<>(Set.of("security"));

  SarifRule(Finding first) {
    this.first = first;
  }

  /** Name the rule. A service keeps one severity for each rule, so the severity is part of it. */
  static String id(Finding finding) {
    return Phrases.kind(finding)
        + (finding.rule() == null ? "-" + Words.of(finding.severity()) : "");
  }

  void include(Finding finding) {
    if (finding.cwe() > 0) {
      String number = Integer.toString(finding.cwe());
      tags.add("external/cwe/cwe-" + "0".repeat(Math.max(0, 3 - number.length())) + number);
    }
  }

  Map<String, Object> json() {
    String damage = damage();
    String how =
        first.harm() == Harm.AUDIT
            ? " An audit rule flagged the call; it was not attacked."
            : " Swaprace made it happen in a sandbox, acting as a hostile local user.";
    return Map.of(
        "id", id(first),
        "shortDescription", Map.of("text", damage),
        "fullDescription", Map.of("text", damage + "." + how),
        "help", Map.of("text", HELP, "markdown", HELP),
        "defaultConfiguration", Map.of("level", Words.of(first.severity())),
        "properties",
            Map.of(
                "tags",
                tags,
                "precision",
                first.harm() == Harm.AUDIT ? "medium" : "very-high",
                "security-severity",
                securitySeverity()));
  }

  private String damage() {
    return HarmKinds.of(first.harm())
        .map(HarmKind::title)
        .map(title -> Character.toUpperCase(title.charAt(0)) + title.substring(1))
        .orElseGet(() -> "The code " + Sarif.escape(first.title()));
  }

  /** GitHub reads 7.0 and up as high, 4.0 and up as medium, and less as low. */
  private String securitySeverity() {
    if (first.severity() == Severity.ERROR) {
      return first.harm() == Harm.READ ? "5.5" : "7.0";
    }
    return first.harm() == Harm.AUDIT || first.harm() == Harm.DESCRIPTOR_LEAK ? "2.0" : "4.0";
  }
}
