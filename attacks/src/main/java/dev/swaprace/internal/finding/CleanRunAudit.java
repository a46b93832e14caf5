package dev.swaprace.internal.finding;

import dev.swaprace.internal.audit.Exposure;
import dev.swaprace.internal.audit.FlaggedSite;
import dev.swaprace.internal.audit.RuleMatcher;
import dev.swaprace.internal.driver.Baseline;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.options.RuleName;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Apply the audit rules to the trace of a clean run. */
public final class CleanRunAudit {
  private record Traced(Call call) implements RuleMatcher.Audited<EntryName> {
    @Override
    public Request request() {
      return call.request();
    }

    @Override
    public Site site() {
      return call.site();
    }

    @Override
    public Example.Event event(Example.Part part, EntryName path) {
      return new Example.Event(part, call.verb(), call.names(), call.site(), "");
    }
  }

  private CleanRunAudit() {}

  public static List<Finding> of(Baseline baseline, Identities identities, Options options) {
    RunResult clean = baseline.clean();
    RuleMatcher<EntryName> rules = new RuleMatcher<>(false);
    Map<String, Finding> findings = new LinkedHashMap<>();
    for (Call call : clean.trace()) {
      Set<RuleName> flagged = EnumSet.noneOf(RuleName.class);
      for (int i = 0; i < call.lookups().size(); i++) {
        EntryName name = call.lookups().get(i).name();
        for (FlaggedSite flag : rules.match(new Traced(call), i, name, () -> Exposure.PRIVATE)) {
          if (counts(call, i, clean, options) && flagged.add(flag.rule())) {
            boolean forbidden =
                options.forbidden().contains(flag.rule())
                    || baseline.script().forbidden().contains(flag.rule());
            String rule = Words.of(flag.rule());
            Finding finding =
                flag.finding(
                    identities.cause(rule, Timing.PLANTED, call.site(), call, ""),
                    identities.of(rule, call.site(), call, null, List.of(), null),
                    forbidden ? Severity.ERROR : Severity.WARNING,
                    clean.language(),
                    leaf ->
                        "write access to "
                            + name.directory()
                            + (leaf ? "" : " or a directory above it"),
                    "");
            findings.merge(
                finding.cause(), finding, (first, next) -> first.withCount(first.count() + 1));
          }
        }
      }
    }
    return List.copyOf(findings.values());
  }

  private static boolean counts(Call call, int index, RunResult clean, Options options) {
    Lookup lookup = call.lookups().get(index);
    // Pinning the root is the fix, and the way to the root is the caller's choice.
    boolean pinsRoot =
        lookup.name().isTop() && !call.request().destructive() && !call.request().follows(index);
    return !pinsRoot
        && !lookup.name().top().equals(Territories.TMP_TOP)
        && !lookup.steps().isEmpty()
        && !clean.territories().trusts(lookup.name())
        && options.allowances().stream()
            .noneMatch(
                allowance ->
                    allowance.harm() == Harm.AUDIT && lookup.name().matches(allowance.glob()));
  }
}
