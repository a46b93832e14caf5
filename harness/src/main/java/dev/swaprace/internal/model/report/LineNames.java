package dev.swaprace.internal.model.report;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.text.Text;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** Name a site by its innermost line alone, whoever called it, as the audit of a JVM does. */
public final class LineNames {
  private final Map<String, SortedSet<Integer>> lines = new HashMap<>();
  private final Map<String, SortedSet<Integer>> furtherLines = new HashMap<>();
  private final String scenario;

  /** Take the scenario's label, and the sites of its clean run. */
  public LineNames(String scenario, Collection<Site> known) {
    this(scenario, known, List.of());
  }

  /**
   * Also take sites that touch only other territories. They are numbered apart, so that they shift
   * no id in the root.
   */
  public LineNames(String scenario, Collection<Site> known, Collection<Site> further) {
    this.scenario = scenario;
    index(known, lines);
    index(further, furtherLines);
  }

  private static void index(Collection<Site> sites, Map<String, SortedSet<Integer>> byMethod) {
    for (Site site : sites) {
      if (site.command() == null && !site.frames().isEmpty()) {
        Frame frame = site.frames().get(0);
        byMethod.computeIfAbsent(frame.stableMethod(), method -> new TreeSet<>()).add(frame.line());
      }
    }
  }

  /**
   * Digest a harm, or an audit rule, at a site. A line counts by its place among the known lines of
   * its method.
   */
  public String of(String harm, Site site) {
    if (site.frames().isEmpty()) {
      return Text.digest(12, scenario, harm, site.key());
    }
    Frame frame = site.frames().get(0);
    SortedSet<Integer> known = lines.getOrDefault(frame.stableMethod(), new TreeSet<>());
    String place = known.headSet(frame.line()).size() + (known.contains(frame.line()) ? "" : "-");
    SortedSet<Integer> further = furtherLines.getOrDefault(frame.stableMethod(), new TreeSet<>());
    if (!known.contains(frame.line()) && further.contains(frame.line())) {
      place += further.headSet(frame.line()).size();
    }
    return Text.digest(12, scenario, harm, frame.stableMethod(), place);
  }
}
