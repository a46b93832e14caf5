package dev.swaprace.internal.search;

import dev.swaprace.internal.audit.AuditRule;
import dev.swaprace.internal.call.Call;
import dev.swaprace.internal.call.Lookup;
import dev.swaprace.internal.options.Option;
import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.report.Causes;
import dev.swaprace.internal.report.Example;
import dev.swaprace.internal.report.Finding;
import dev.swaprace.internal.report.Fixes;
import dev.swaprace.internal.report.Language;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.Territory;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Apply the audit rules to a clean trace. */
final class TraceAudit {
  private TraceAudit() {}

  static List<Finding> of(RunResult clean, Causes causes, Options options, Territory territory) {
    Set<String> forbidden = new HashSet<>(clean.script().forbidden());
    options.all(Option.FORBID).forEach(rule -> forbidden.add(AuditRule.named(rule).name()));
    List<Options.Allowance> allowed =
        options.allowances().stream().filter(allowance -> allowance.harm() == Harm.AUDIT).toList();
    Map<String, Finding> findings = new LinkedHashMap<>();
    Map<String, Call> checks = new HashMap<>();
    for (Call call : clean.trace()) {
      for (AuditRule rule : AuditRule.all()) {
        for (int i = 0; i < call.lookups().size(); i++) {
          Lookup lookup = call.lookups().get(i);
          Call check = checks.get(lookup.name());
          // Pinning the root is the fix, and the way to the root is the caller's choice.
          boolean pinsRoot =
              lookup.name().equals(".")
                  && !call.request().destructive()
                  && !call.request().follows(i);
          if (!pinsRoot
              && !lookup.steps().isEmpty()
              && !territory.trusts(lookup.name())
              && rule.flags(call.request(), i, check != null)
              && allowed.stream().noneMatch(allowance -> allowance.glob().matches(lookup.name()))) {
            Finding finding =
                describe(
                    rule,
                    causes.of(rule.name(), call.site()),
                    forbidden.contains(rule.name()),
                    call,
                    rule.showsCheck() ? check : null,
                    lookup,
                    clean.language());
            findings.merge(
                finding.cause(), finding, (first, next) -> first.withCount(first.count() + 1));
            break;
          }
        }
      }
      if (call.request().checks()) {
        checks.put(call.subject().name(), call);
      }
    }
    return List.copyOf(findings.values());
  }

  private static Finding describe(
      AuditRule rule,
      String cause,
      boolean forbidden,
      Call call,
      @Nullable Call check,
      Lookup lookup,
      Language language) {
    List<Example.Event> timeline = new ArrayList<>();
    if (check != null) {
      timeline.add(
          new Example.Event(Example.Part.CHECK, check.verb(), check.names(), check.site(), ""));
    }
    timeline.add(new Example.Event(Example.Part.USE, call.verb(), call.names(), call.site(), ""));
    Severity severity = forbidden ? Severity.ERROR : Severity.WARNING;
    return new Finding(
        Finding.id(cause, severity),
        cause,
        Harm.AUDIT,
        severity,
        check == null ? Timing.PLANTED : Timing.RACE,
        rule.name(),
        rule.title(),
        check == null ? 59 : 367,
        1,
        call.site(),
        "write access to "
            + Story.directoryOf(lookup.name())
            + (rule.concernsLeaf() ? "" : " or a directory above it"),
        Fixes.redirected(language, rule.concernsLeaf()),
        List.of(),
        new Example("", Schedule.CLEAN, timeline, List.of(), List.of()),
        null);
  }
}
