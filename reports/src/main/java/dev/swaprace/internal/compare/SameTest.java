package dev.swaprace.internal.compare;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.model.secret.Mask;
import dev.swaprace.internal.system.json.Records;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Check that two runs put the target to the same test. A finding also vanishes with the files that
 * showed it, with the work that it lay in, and with the check of the root that it defeated.
 */
final class SameTest {
  /** Why the later run proves less. */
  final List<String> doubts = new ArrayList<>();

  /** What a reader should know, though it is no proof of that. */
  final List<String> notes = new ArrayList<>();

  private final ScenarioReport before;
  private final ScenarioReport after;
  private final List<Finding> gone;

  /** Take the harms that only the earlier run found. */
  SameTest(ScenarioReport before, ScenarioReport after, List<Finding> gone) {
    this.before = before;
    this.after = after;
    this.gone = gone;
    CleanRun was = before.coverage().clean();
    CleanRun now = after.coverage().clean();
    Suite earlier = before.coverage().suite();
    Suite later = after.coverage().suite();
    if (earlier != null && later != null) {
      gone.forEach(finding -> ofExistingTest(finding, earlier, later));
    } else if (was != null && now != null) {
      ofCleanRuns(was, now);
    }

    List<String> settings =
        Stream.of(Option.ENV, Option.JVM_ARG, Option.CWD, Option.FAIL_ON)
            .map(Option::key)
            .filter(key -> !option(before, key).equals(option(after, key)))
            .map(key -> "--" + key)
            .toList();
    if (!settings.isEmpty()) {
      notes.add(
          "The runs differ in "
              + String.join(", ", settings)
              + ". Check that the change of verdict comes from the code.");
    }
    if (!gone.isEmpty() && option(before, Option.ENV.key()).stream().anyMatch(Mask::isIn)) {
      notes.add(
          "The values of --env are withheld, so only their names were compared. Check that both"
              + " runs had the same.");
    }
    if (!gone.isEmpty() && Options.knownIn(before.options()).hasInput()) {
      notes.add(
          "The input is withheld, so at most its outline was compared. Check that both runs had the"
              + " same.");
    }
    if (gone.stream()
        .filter(finding -> !finding.example().schedule().actions().isEmpty())
        .map(Finding::harm)
        .anyMatch(Set.of(Harm.TAMPER, Harm.PUBLISH)::contains)) {
      notes.add(
          "A finding that is gone got past a check of a file's content or kind, and would also go"
              + " if that check were deleted. See in the code that it is still made.");
    }
    if (gone.stream().anyMatch(finding -> finding.harm() == Harm.ASSERTION)) {
      notes.add(
          "A finding that is gone was a failed assertion. Check in the code that the assertion is"
              + " as strict as it was.");
    }
  }

  private static List<String> option(ScenarioReport scenario, String key) {
    return Mask.plain(scenario.options().getOrDefault(key, List.of()));
  }

  private void ofCleanRuns(CleanRun was, CleanRun now) {
    Optional<String> fixture = Fixtures.difference(was, now);
    if (fixture.isPresent()) {
      (gone.isEmpty() ? notes : doubts).add(another(fixture.get()));
    } else if (!mayDoLess(was, now)) {
      doubts.addAll(lost(LostWork.between(was, now.work())));
    }
    doubts.addAll(trust(was, now));
    List<String> dropped =
        was.assertions().stream().filter(command -> !now.assertions().contains(command)).toList();
    if (!dropped.isEmpty()) {
      (gone.stream().anyMatch(finding -> finding.harm() == Harm.ASSERTION) ? doubts : notes)
          .add("the scenario no longer asserts: " + Text.few(dropped));
    }
  }

  /** Where hostile input did harm with no move, the fix is to refuse all or some of it. */
  private boolean mayDoLess(CleanRun was, CleanRun now) {
    boolean byInput = gone.stream().anyMatch(SameTest::needsNoMove);
    return byInput
        && Mask.plain(before.origin().arguments()).stream()
            .filter(word -> word.contains("{outside}"))
            .allMatch(Mask.plain(after.origin().arguments())::contains)
        && gone.stream()
            .filter(finding -> finding.severity() == Severity.ERROR)
            .allMatch(SameTest::needsNoMove)
        && (now.refused() || LostWork.keepsSome(was.work(), now.work()));
  }

  private static boolean needsNoMove(Finding finding) {
    return finding.severity() == Severity.ERROR && finding.example().schedule().actions().isEmpty();
  }

  private static String another(String difference) {
    return "ran on another fixture: " + difference + ". Run both versions on the same files";
  }

  private static List<String> lost(List<String> work) {
    return work.isEmpty()
        ? List.of()
        : List.of(
            "does less work: with no attack, the target no longer "
                + String.join("; nor ", work)
                + ". Make it do the same job");
  }

  private List<String> trust(CleanRun was, CleanRun now) {
    List<String> more = new ArrayList<>();
    for (EntryName entry : now.trustsPathOf()) {
      Reach needed = entry.isAncestor() ? Reach.ANCESTORS : Reach.ROOT;
      if (before.coverage().reach().compareTo(needed) >= 0 && !was.trustsPathOf().contains(entry)) {
        more.add(CleanRun.newTrust(entry));
      } else if (was.guards().contains(entry) && !now.guards().contains(entry)) {
        more.add(
            "trusts its root more: the target no longer checks what "
                + entry.inFull()
                + " holds before it works there. Keep that check");
      }
    }
    return more;
  }

  /**
   * Each run chooses its tests anew. So the method may have been raced through another test, which
   * must then do the same kinds of work.
   */
  private void ofExistingTest(Finding finding, Suite earlier, Suite later) {
    Suite.Raced was =
        earlier.episodes().stream()
            .filter(raced -> raced.test().equals(finding.example().test()))
            .findFirst()
            .orElse(null);
    if (was == null) {
      add(
          notes,
          "The earlier search of the test that found "
              + finding.id()
              + " is not recorded, so its fixture and work were not compared.");
      return;
    }
    Predicate<Suite.Raced> sameTest = raced -> raced.test().id().equals(was.test().id());
    List<Suite.Raced> ofMethod =
        later.episodes().stream()
            .filter(raced -> !Collections.disjoint(raced.methods(), was.methods()))
            .toList();
    List<Suite.Raced> ofTest =
        (ofMethod.isEmpty() ? later.episodes() : ofMethod).stream().filter(sameTest).toList();
    String test = was.test().name();
    List<String> fewest =
        (ofTest.isEmpty() ? ofMethod : ofTest)
            .stream()
                .map(
                    now ->
                        between(
                            asCompared(was, finding), asCompared(now, finding), sameTest.test(now)))
                .min(Comparator.comparingInt(List::size))
                .orElse(List.of(whyNotRaced(was, later)));
    fewest.forEach(doubt -> add(doubts, "the test " + test + " " + doubt));
    if (ofTest.isEmpty() && !ofMethod.isEmpty()) {
      add(
          notes,
          "The code that "
              + test
              + " reached was raced through another test, which has its own fixture.");
    }
  }

  private static String whyNotRaced(Suite.Raced was, Suite later) {
    return later.setAside().stream()
        .filter(aside -> aside.test().equals(was.test().name()))
        .findFirst()
        .map(aside -> "is set aside. " + aside.reason())
        .orElse("was not raced, nor any other test of " + Text.few(was.methods()) + ". Restore it");
  }

  /**
   * What a test generates may hold the time, as an archive does. So its content counts only where
   * that was the attack.
   */
  private static CleanRun asCompared(Suite.Raced raced, Finding finding) {
    return finding.example().schedule().actions().isEmpty()
        ? raced.clean()
        : Records.replace(
            raced.clean(),
            CleanRun.Item.class,
            item -> new CleanRun.Item(item.name(), item.state().replaceFirst(" .*", "")));
  }

  private List<String> between(CleanRun was, CleanRun now, boolean sameTest) {
    List<String> found = new ArrayList<>(trust(was, now));
    Optional<String> fixture = sameTest ? Fixtures.difference(was, now) : Optional.empty();
    found.addAll(
        fixture.isPresent()
            ? List.of(another(fixture.get()))
            : lost(
                sameTest
                    ? LostWork.between(was, now.work())
                    : LostWork.inKind(was.work(), now.work())));
    return found;
  }

  private static void add(List<String> list, String item) {
    if (!list.contains(item)) {
      list.add(item);
    }
  }
}
