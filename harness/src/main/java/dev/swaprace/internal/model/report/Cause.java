package dev.swaprace.internal.model.report;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Timing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gather the findings that one edit would fix.
 *
 * @param findings its harms, the one that stands for them first
 * @param proved the audit flags on its lines
 */
public record Cause(List<Finding> findings, List<Finding> proved) {
  /** Digest a site's line, for {@link Finding.Identity#ties}. */
  public static String tie(Site site) {
    return Text.digest(8, site.place());
  }

  private static List<String> ties(Finding finding) {
    return finding.identity() == null ? List.of(tie(finding.site())) : finding.identity().ties();
  }

  /**
   * Group a scenario's findings: those that fail it first, and defeated checks before links that
   * are simply followed. A flag that fails it is a finding like any other.
   */
  public static List<Cause> of(ScenarioReport scenario) {
    FailOn failOn = scenario.coverage().failOn();
    Map<String, String> joined = new HashMap<>();
    List<Finding> harms =
        scenario.findings().stream().filter(finding -> !isMereFlag(finding, failOn)).toList();
    for (Finding finding : harms) {
      for (String tie : ties(finding)) {
        joined.put(leader(tie, joined), leader(ties(finding).get(0), joined));
      }
    }
    Comparator<Finding> order =
        Comparator.comparing((Finding finding) -> !finding.fails(failOn))
            .thenComparing(finding -> finding.harm() == Harm.AUDIT)
            .thenComparing(Finding::severity)
            .thenComparing(finding -> finding.timing() != Timing.RACE)
            .thenComparing(finding -> finding.harm() == Harm.READ);
    Map<String, Cause> causes = new LinkedHashMap<>();
    for (Finding finding : harms.stream().sorted(order).toList()) {
      causes
          .computeIfAbsent(
              leader(ties(finding).get(0), joined),
              tie -> new Cause(new ArrayList<>(), new ArrayList<>()))
          .findings()
          .add(finding);
    }
    for (Finding flag : scenario.findings()) {
      Cause cause = isMereFlag(flag, failOn) ? causes.get(leader(ties(flag).get(0), joined)) : null;
      if (cause != null
          && cause.lead().harm() != Harm.AUDIT
          && cause.findings().stream().anyMatch(finding -> proves(finding, flag))) {
        cause.proved().add(flag);
      }
    }
    return List.copyOf(causes.values());
  }

  private static boolean isMereFlag(Finding finding, FailOn failOn) {
    return finding.harm() == Harm.AUDIT && !finding.fails(failOn);
  }

  /** With no line, a call is known only with its entry. */
  private static boolean proves(Finding finding, Finding flag) {
    return finding.harm() != Harm.DESCRIPTOR_LEAK
        && finding.harm() != Harm.EXPOSED
        && finding.site().place().equals(flag.site().place())
        && finding.covers().equals(flag.covers());
  }

  private static String leader(String tie, Map<String, String> joined) {
    String at = tie;
    while (!joined.getOrDefault(at, at).equals(at)) {
      at = joined.getOrDefault(at, at);
    }
    return at;
  }

  /** List the flags of a scenario that no cause holds. */
  public static List<Finding> unproved(ScenarioReport scenario, List<Cause> causes) {
    Set<String> held =
        causes.stream()
            .flatMap(cause -> Stream.concat(cause.findings.stream(), cause.proved.stream()))
            .map(Finding::id)
            .collect(toSet());
    return scenario.findings().stream().filter(finding -> !held.contains(finding.id())).toList();
  }

  public Finding lead() {
    return findings.get(0);
  }

  /**
   * Find the check that its lead defeats. An earlier call that only changes the entry is none, and
   * one on the line of the use comes last.
   */
  public Optional<Example.Event> check() {
    String use = use().label();
    return lead().example().timeline().stream()
        .filter(
            event ->
                lead().timing() == Timing.RACE
                    && event.part() == Example.Part.CHECK
                    && event.verb().matches("l?(stat|access|readlink|realpath|open|opendir)"))
        .min(
            Comparator.comparing(
                event -> event.site() != null && event.site().label().equals(use)));
  }

  /**
   * Give the site of the lookup that was redirected. In a race, the harm may come later, through
   * its descriptor.
   */
  public Site use() {
    Site harm = lead().site();
    return lead().example().timeline().stream()
        .filter(event -> lead().timing() == Timing.RACE && event.part() == Example.Part.USE)
        .flatMap(event -> Stream.ofNullable(event.site()))
        .filter(
            site ->
                !site.frames().equals(harm.frames())
                    && (lead().identity() == null || ties(lead()).contains(tie(site))))
        .findFirst()
        .orElse(harm);
  }
}
