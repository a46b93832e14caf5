package dev.swaprace.internal.migration;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Match the ids in stored files with today's findings. A finding of a search records in {@code
 * identity.former} the cause that each {@link IdScheme} gives it, since only the search has the
 * clean run that they depend on.
 */
public final class FormerIds {
  private FormerIds() {}

  /** Give what a search records for each harm or audit rule at a site. */
  public static Function<Found, String> recorder(String scenario, List<Call> clean) {
    List<Function<Found, String>> schemes =
        IdScheme.ALL.stream().map(scheme -> scheme.inSearch(scenario, clean)).toList();
    return found -> schemes.stream().map(scheme -> scheme.apply(found)).collect(joining(" "));
  }

  private static Stream<String> recorded(Finding finding) {
    Finding.Identity identity = finding.identity();
    return identity == null || identity.former() == null
        ? Stream.of()
        : Stream.of(identity.former().split(" "));
  }

  /**
   * List the causes that earlier releases gave a finding, but for those that a finding has today.
   */
  static List<String> causes(ScenarioReport scenario, Finding finding) {
    Stream<String> all =
        scenario.origin().from() == Origin.From.AUDIT
            ? IdScheme.ALL.stream().map(scheme -> scheme.inAudit(scenario.name(), finding))
            : recorded(finding);
    return all.filter(
            cause -> scenario.findings().stream().noneMatch(any -> any.cause().equals(cause)))
        .distinct()
        .toList();
  }

  /** Say whether a finding of a search has this cause, today or in an earlier release. */
  public static boolean hasCause(Finding finding, String cause) {
    return finding.cause().equals(cause) || recorded(finding).anyMatch(cause::equals);
  }

  public static boolean hasCause(ScenarioReport scenario, Finding finding, String cause) {
    return finding.cause().equals(cause) || causes(scenario, finding).contains(cause);
  }

  /** Say whether a finding of a search has this id, today or in an earlier release. */
  public static boolean hasId(Finding finding, String id) {
    return finding.id().equals(id)
        || recorded(finding).anyMatch(cause -> Finding.id(cause, finding.severity()).equals(id));
  }

  /** List the earlier ids that may accept a finding, before the rest of its search is known. */
  public static Stream<String> mayAccept(Finding finding) {
    return recorded(finding)
        .flatMap(
            cause ->
                Stream.of(
                    Finding.id(cause, finding.severity()), Finding.id(cause, Severity.ERROR)));
  }

  /**
   * List what each earlier id stands for. Where it was an error's, it took in the warnings of its
   * site.
   */
  public static Map<String, List<Finding>> covered(ScenarioReport scenario) {
    Set<String> errors =
        scenario.findings().stream()
            .filter(finding -> finding.severity() == Severity.ERROR)
            .flatMap(finding -> causes(scenario, finding).stream())
            .collect(toSet());
    Map<String, List<Finding>> covered = new LinkedHashMap<>();
    for (Finding finding : scenario.findings()) {
      for (String cause : causes(scenario, finding)) {
        Stream.of(finding.severity(), errors.contains(cause) ? Severity.ERROR : finding.severity())
            .distinct()
            .forEach(
                severity ->
                    covered
                        .computeIfAbsent(Finding.id(cause, severity), id -> new ArrayList<>())
                        .add(finding));
      }
    }
    return covered;
  }
}
