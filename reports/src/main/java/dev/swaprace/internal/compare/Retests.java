package dev.swaprace.internal.compare;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.model.Harm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Say of each finding that is gone whether the later run could have found it, and if not, why. */
final class Retests {
  private static final Set<Note.Topic> OF_SOME_LINES =
      Set.of(Note.Topic.LINES_MISSED, Note.Topic.TESTS_FAIL);

  /** Why the later run proves less, of any finding or of none. */
  final Set<String> doubts = new LinkedHashSet<>();

  final List<String> notes = new ArrayList<>();

  private final Set<Finding> unproved = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Lineage lineage;
  private final boolean provesNothing;

  Retests(ScenarioReport earlier, @Nullable ScenarioReport later, Lineage lineage) {
    this.lineage = lineage;
    doubts.addAll(Doubts.of(earlier, later));
    if (later == null) {
      provesNothing = true;
      return;
    }
    // A red finding that has become a warning passes as well as one that is gone.
    BiPredicate<Finding, Finding> stillThere =
        (was, is) -> Sameness.isStillThere(was, is, lineage.hasCause(later, is, was.cause()));
    List<Finding> gone =
        earlier.findings().stream()
            .filter(finding -> finding.harm() != Harm.AUDIT && !lineage.isDeleted(finding))
            .filter(
                finding ->
                    Sameness.onItsLine(finding, earlier.findings())
                        .noneMatch(
                            twin ->
                                later.findings().stream()
                                    .anyMatch(is -> stillThere.test(twin, is))))
            .toList();
    doubts.addAll(lineage.doubts(earlier, later, !gone.isEmpty()));
    notes.addAll(lineage.notes(earlier, later, !gone.isEmpty()));
    SameTest test = new SameTest(earlier, later, gone);
    notes.addAll(test.notes);
    Suite was = earlier.coverage().suite();
    Suite now = later.coverage().suite();
    boolean byLine = was != null && now != null;
    doubts.addAll(byLine ? List.of() : test.doubts);
    // That some lines were not raced, or some tests fail, says nothing of the others.
    provesNothing =
        doubts.size()
            > later.typedReasons().stream()
                .filter(reason -> byLine && OF_SOME_LINES.contains(reason.topic()))
                .count();
    for (Finding finding : gone) {
      List<String> own =
          new ArrayList<>(LostChecks.doubts(earlier, later, List.of(finding), stillThere));
      if (was != null && now != null) {
        own.addAll(new SameTest(earlier, later, List.of(finding)).doubts);
        whyNotRaced(finding, now).filter(why -> own.isEmpty()).ifPresent(own::add);
      }
      doubts.addAll(own);
      if (!own.isEmpty()) {
        unproved.add(finding);
      }
    }
    if (was != null && now != null) {
      doubts.addAll(Doubts.ofSuite(was, now));
    }
  }

  boolean cover(Finding finding) {
    return lineage.isDeleted(finding) || (!provesNothing && !unproved.contains(finding));
  }

  /**
   * A fix rewrites its line, or moves the call to a helper. So all that its function does must have
   * been raced; or, if that function is gone, all that its nearest caller does.
   */
  private static Optional<String> whyNotRaced(Finding finding, Suite now) {
    Set<String> covered =
        now.lines().stream()
            .filter(Suite.Reached::isCovered)
            .map(Suite.Reached::line)
            .collect(toSet());
    for (Frame frame : finding.site().frames()) {
      List<Suite.Reached> sites =
          now.sites().stream()
              .filter(site -> frame.owner() == null && !site.onlyLooks() && liesUnder(site, frame))
              .toList();
      if (!sites.isEmpty()) {
        return sites.stream()
            .filter(site -> !covered.contains(site.line()))
            .findFirst()
            .map(site -> "did not race " + site.line() + ". " + site.reason());
      }
    }
    return Optional.of(
        "no test reaches the code of "
            + finding.site().label()
            + " any more. Restore one that does");
  }

  /** An older report has only the files. */
  private static boolean liesUnder(Suite.Reached site, Frame frame) {
    return site.functions().isEmpty()
        ? Stream.concat(Stream.of(site.label()), site.callers().stream())
            .anyMatch(label -> label.startsWith(frame.file() + ":"))
        : site.functions().contains(frame.stableMethod());
  }
}
