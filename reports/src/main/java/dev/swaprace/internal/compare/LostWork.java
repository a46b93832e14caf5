package dev.swaprace.internal.compare;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Work;
import dev.swaprace.internal.system.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Say what an earlier clean run did that a later one does not. */
final class LostWork {
  private LostWork() {}

  /** Describe each kind of loss, as in "deletes a, b". To move a file away is not to delete it. */
  static List<String> between(CleanRun was, Work now) {
    Set<EntryName> deleted = Set.copyOf(was.work().deletes());
    Set<EntryName> written = Set.copyOf(was.work().writes());
    Set<String> deletedNames =
        was.states().keySet().stream()
            .filter(entry -> isGone(entry, deleted))
            .map(EntryName::leaf)
            .collect(toSet());
    List<String> lost = between(was.work(), now);
    add(
        lost,
        "gets rid of what now stands at ",
        now.writes(),
        entry -> written.contains(entry) || !deletedNames.contains(entry.leaf()));
    return lost;
  }

  private static List<String> between(Work was, Work now) {
    Set<EntryName> deleted = Set.copyOf(now.deletes());
    Set<EntryName> written = Set.copyOf(now.writes());
    Set<EntryName> made = both(written, now.creates());
    Set<EntryName> altered = both(made, now.alters());
    Set<EntryName> read = Set.copyOf(now.reads());
    List<String> lost = new ArrayList<>();
    add(lost, "deletes ", was.deletes(), entry -> isGone(entry, deleted));
    add(lost, "writes ", was.writes(), written::contains);
    add(lost, "creates ", was.creates(), made::contains);
    add(lost, "sets the attributes of ", was.alters(), altered::contains);
    add(lost, "reads ", was.reads(), entry -> read.contains(entry) || isGone(entry, deleted));
    if (lost.isEmpty() && was.changes() && !now.changes()) {
      lost.add("changes anything, even for a moment");
    }
    return lost;
  }

  /** Say whether a later run does at least one thing that the earlier did, if that did any. */
  static boolean keepsSome(Work was, Work now) {
    return entries(was).isEmpty() || !entries(was.sharedWith(now)).isEmpty();
  }

  /** Name the kinds of work that are lost, where the runs had different fixtures. */
  static List<String> inKind(Work was, Work now) {
    UnaryOperator<EntryName> any = entry -> new EntryName("anything");
    return between(was.renamed(any), now.renamed(any));
  }

  private static List<EntryName> entries(Work work) {
    return Stream.of(work.deletes(), work.writes(), work.creates(), work.alters(), work.reads())
        .flatMap(List::stream)
        .toList();
  }

  private static boolean isGone(EntryName entry, Set<EntryName> deleted) {
    return deleted.contains(entry) || (entry.isInside() && isGone(entry.parent(), deleted));
  }

  private static Set<EntryName> both(Set<EntryName> these, List<EntryName> those) {
    return Stream.concat(these.stream(), those.stream()).collect(toSet());
  }

  private static void add(
      List<String> lost, String verb, List<EntryName> earlier, Predicate<EntryName> kept) {
    List<String> names = earlier.stream().filter(kept.negate()).map(EntryName::label).toList();
    if (!names.isEmpty()) {
      lost.add(verb + Text.few(names));
    }
  }
}
