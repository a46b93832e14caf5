package dev.swaprace.internal.search;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.model.Harm;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Add what an ordinary user would find to what root has found. Root is never denied, so its search
 * misses the code that handles a permission error. A second search, in which modes bind the target,
 * reaches that code, and the first keeps what only root can do.
 */
final class OrdinaryUser {
  private final List<Call> asRoot;

  /** Take the calls of root's clean run. */
  OrdinaryUser(List<Call> asRoot) {
    this.asRoot = asRoot;
  }

  /** Say whether the target got past a mode only because it is root. */
  boolean wouldBeDenied() {
    return Fs.isPrivileged() && asRoot.stream().anyMatch(Call::isForbidden);
  }

  /** Say whether a clean run that was denied makes any call that root's did not. */
  boolean goesElsewhere(List<Call> denied) {
    return !ways(asRoot).containsAll(ways(denied));
  }

  private static Set<List<Object>> ways(List<Call> trace) {
    return trace.stream()
        .map(call -> List.<Object>of(call.key(), call.site().key(), call.site().place()))
        .collect(toSet());
  }

  /** Say that the second search could not be made. */
  ScenarioReport failed(ScenarioReport root) {
    return root.noting(
        List.of(
            denial()
                + " The target fails when it gets that error, so only what it does as root was"
                + " searched."));
  }

  ScenarioReport merge(ScenarioReport root, ScenarioReport user) {
    Set<String> known = root.findings().stream().map(Finding::id).collect(toSet());
    List<Finding> added =
        user.findings().stream().filter(finding -> !known.contains(finding.id())).toList();
    List<Finding> findings =
        Stream.concat(root.findings().stream(), added.stream())
            .sorted(Finding.WORST_FIRST)
            .toList();
    // Moves that the user chose may name a call that only one of the two makes.
    boolean chosen =
        Set.of(Coverage.Mode.REPLAY, Coverage.Mode.SCRIPTED).contains(user.coverage().mode());
    List<String> reasons =
        chosen && (root.reasons().isEmpty() || user.reasons().isEmpty())
            ? List.of()
            : Stream.concat(root.reasons().stream(), user.reasons().stream()).distinct().toList();
    boolean leads =
        added.stream().anyMatch(finding -> finding.harm() != Harm.AUDIT)
            || (chosen && !root.reasons().isEmpty());
    return (leads ? user : root)
        .with(findings, reasons)
        .noting(List.of(denial() + " So the target was searched again, with that error."));
  }

  private String denial() {
    Call first = asRoot.stream().filter(Call::isForbidden).findFirst().orElseThrow();
    return "Swaprace runs as root, but an ordinary user would get EACCES from "
        + first.verb()
        + " at "
        + first.site().label()
        + ".";
  }
}
