package dev.swaprace.internal.model.report;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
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
   * Group a scenario's findings: those that fail it first, and guards before links that are simply
   * followed. A flag that fails it is a finding like any other.
   */
  public static List<Cause> of(ScenarioReport scenario) {
    FailOn failOn = scenario.coverage().failOn();
    Comparator<Finding> strongestFirst =
        Comparator.comparing((Finding finding) -> !finding.fails(failOn))
            .thenComparing(finding -> finding.harm() == Harm.AUDIT)
            .thenComparing(Finding::severity)
            .thenComparing(Cause::simplyFollows)
            .thenComparing(finding -> finding.harm() == Harm.READ)
            .thenComparing(Finding::flaw, Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(finding -> finding.timing() != Timing.RACE)
            .thenComparing(finding -> finding.harm() == Harm.CREATE);
    List<Cause> causes = new ArrayList<>();
    Map<String, List<Cause>> byTie = new HashMap<>();
    for (Finding finding : scenario.findings().stream().sorted(strongestFirst).toList()) {
      if (isMereFlag(finding, failOn)) {
        continue;
      }
      // Only a lead's ties count. A chain of shared lines would join what no one edit fixes.
      Optional<Cause> known =
          ties(finding).stream()
              .flatMap(tie -> byTie.getOrDefault(tie, List.of()).stream())
              .filter(cause -> cause.takes(finding))
              .findFirst();
      if (known.isPresent()) {
        known.get().findings().add(finding);
      } else {
        Cause cause = new Cause(new ArrayList<>(List.of(finding)), new ArrayList<>());
        causes.add(cause);
        ties(finding)
            .forEach(tie -> byTie.computeIfAbsent(tie, unused -> new ArrayList<>()).add(cause));
      }
    }
    for (Finding flag :
        scenario.findings().stream().filter(finding -> isMereFlag(finding, failOn)).toList()) {
      causes.stream()
          .filter(cause -> cause.lead().harm() != Harm.AUDIT)
          .filter(cause -> cause.findings().stream().anyMatch(finding -> proves(finding, flag)))
          .findFirst()
          .ifPresent(cause -> cause.proved().add(flag));
    }
    return List.copyOf(causes);
  }

  /**
   * A followed link joins a stronger cause only on the way to that cause's entry, where one safe
   * lookup mends both.
   */
  private boolean takes(Finding finding) {
    if (finding.severity() == Severity.WARNING) {
      return true;
    }
    return finding.isMeant() == lead().isMeant()
        && (simplyFollows(finding) == simplyFollows(lead())
            || moved(finding).anyMatch(above -> moved(lead()).anyMatch(above::holds)));
  }

  private static Stream<EntryName> moved(Finding finding) {
    return finding.example().schedule().actions().stream().map(Schedule.Action::entry);
  }

  private static boolean simplyFollows(Finding finding) {
    return finding.flaw() == Flaw.FOLLOWS_LINKS;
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

  /** List the flags of a scenario that no cause holds. */
  public static List<Finding> unproved(ScenarioReport scenario, List<Cause> causes) {
    Set<String> held =
        causes.stream()
            .flatMap(cause -> Stream.concat(cause.findings.stream(), cause.proved.stream()))
            .map(Finding::id)
            .collect(toSet());
    return scenario.findings().stream().filter(finding -> !held.contains(finding.id())).toList();
  }

  /** Find the finding with the worst damage, among those that are as grave as its lead. */
  public Finding worst() {
    return findings.stream()
        .filter(each -> each.severity() == lead().severity())
        .filter(each -> (each.accepted() == null) == (lead().accepted() == null))
        .min(Comparator.comparingInt(Cause::damage))
        .orElseThrow();
  }

  private static int damage(Finding finding) {
    return switch (finding.harm()) {
      case ATTRIBUTES -> 1;
      case CREATE -> 2;
      case READ -> 3;
      case AUDIT -> 4;
      default -> 0;
    };
  }

  public Finding lead() {
    return findings.get(0);
  }

  /** Find the guard that its lead gets past. One that was not judged goes by its timeline. */
  public Optional<Site> check() {
    Judgement judgement = lead().judgement();
    if (judgement != null) {
      return Optional.ofNullable(judgement.guard());
    }
    return lead().example().timeline().stream()
        .filter(event -> lead().timing() == Timing.RACE && event.part() == Example.Part.CHECK)
        .flatMap(event -> Stream.ofNullable(event.site()))
        .min(Comparator.comparing(site -> site.label().equals(use().label())));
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
