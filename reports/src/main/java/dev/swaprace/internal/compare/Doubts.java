package dev.swaprace.internal.compare;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.model.secret.Mask;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Say why the later run of a scenario cannot show that a finding of the earlier one is fixed. */
final class Doubts {
  private Doubts() {}

  static List<String> of(ScenarioReport before, @Nullable ScenarioReport after) {
    if (after == null) {
      return List.of("vanished: the later report has no scenario of this name");
    }
    List<String> doubts = new ArrayList<>();
    after.reasons().forEach(reason -> doubts.add("inconclusive: " + reason));
    Options earlierOptions = Options.knownIn(before.options());
    Options laterOptions = Options.knownIn(after.options());
    Coverage was = before.coverage();
    Coverage now = after.coverage();
    if (now.shards() > 1) {
      doubts.add("only a part of " + now.shards() + " shards ran");
    }
    if (was.suite() != null && now.suite() != null) {

      for (String scope : List.of("include", "since")) {
        if (!option(after, scope).equals(option(before, scope))) {
          doubts.add("ran with another --" + scope);
        }
      }
    }
    if (now.mode() != was.mode()) {
      doubts.add("ran as " + Words.of(now.mode()) + ", not as " + Words.of(was.mode()));
    }
    if (after.schedules() == 0 && before.schedules() > 0 && !neededNoMove(before)) {
      doubts.add("no move fired");
    }
    if (now.reach().compareTo(was.reach()) < 0) {
      doubts.add("weaker reach: " + Words.of(now.reach()) + ", was " + Words.of(was.reach()));
    } else if (was.reach() == Reach.STICKY && now.reach() != Reach.STICKY) {
      doubts.add("another reach: " + Words.of(now.reach()) + " does not try what sticky does");
    }
    if (now.depth() < was.depth()) {
      doubts.add("lower depth: " + now.depth() + ", was " + was.depth());
    }
    if (now.represented() > 0 && earlierOptions.exhaustive() && !laterOptions.exhaustive()) {
      doubts.add("ran without --exhaustive");
    } else {
      extra(
          doubts,
          "skipped, since similar calls were tried; run with --exhaustive: ",
          Represented.harmfulBefore(before, now),
          List.of());
    }
    extra(doubts, "moves left out: ", was.moves(), now.moves());
    extra(doubts, "newly trusted: ", now.trusted(), was.trusted());
    extra(
        doubts,
        "newly allowed: ",
        laterOptions.all(Option.ALLOW),
        earlierOptions.all(Option.ALLOW));
    extra(
        doubts,
        "newly said to follow links: ",
        laterOptions.all(Option.FOLLOWS_LINKS),
        earlierOptions.all(Option.FOLLOWS_LINKS));
    extra(doubts, "newly granted: ", laterOptions.grants(), earlierOptions.grants());
    extra(
        doubts,
        "no longer forbidden: ",
        earlierOptions.forbidden().stream().map(Words::of).toList(),
        laterOptions.forbidden().stream().map(Words::of).toList());
    extra(
        doubts,
        "newly excluded: ",
        laterOptions.all(Option.EXCLUDE),
        earlierOptions.all(Option.EXCLUDE));
    if (earlierOptions.hasInput()
        && !(knowsInput(was) && knowsInput(now))
        && Stream.of(Option.STDIN, Option.STDIN_TEXT)
            .anyMatch(
                input ->
                    !Mask.plain(earlierOptions.all(input))
                        .equals(Mask.plain(laterOptions.all(input))))) {
      doubts.add("ran with another input, or none");
    }
    if (was.mode() == Coverage.Mode.SCRIPTED
        && now.mode() == was.mode()
        && was.clean() != null
        && now.clean() != null) {
      extra(
          doubts,
          "ran another script, so search both versions or keep this one: ",
          was.clean().script(),
          now.clean().script());
    }
    if (earlierOptions.strictRoot() && !laterOptions.strictRoot()) {
      doubts.add("ran without --strict-root");
    }
    if (earlierOptions.attacksTmp() && !laterOptions.attacksTmp()) {
      doubts.add("ran with --no-tmp");
    }
    if (Stream.of(was.reach(), Reach.STICKY)
        .anyMatch(reach -> earlierOptions.attacker(reach) != laterOptions.attacker(reach))) {
      doubts.add("ran with another --attacker");
    }
    if (was.mode() == Coverage.Mode.AUDIT) {
      if (!before.findings().isEmpty()
          && !leaves(before).isEmpty()
          && !leaves(after).isEmpty()
          && !leaves(before).equals(leaves(after))) {
        doubts.add("audited another command");
      }
      for (String scope : List.of("watch", "include")) {
        if (!option(after, scope).isEmpty()
            && !option(after, scope).equals(option(before, scope))) {
          doubts.add("audited with another " + scope + " option");
        }
      }
    }
    Coverage.Sample earlier = was.sample();
    Coverage.Sample later = now.sample();
    if (earlier != null
        && later != null
        && (!later.seed().equals(earlier.seed()) || later.runs() < earlier.runs())) {
      doubts.add(
          "another sample: fuzz with seed "
              + earlier.seed()
              + " for at least "
              + Text.count(earlier.runs(), "run"));
    }
    return doubts;
  }

  /**
   * The clean run alone retests the gravest findings, and a target that refuses may leave no move.
   */
  private static boolean neededNoMove(ScenarioReport scenario) {
    List<Finding> harms =
        scenario.findings().stream().filter(finding -> finding.harm() != Harm.AUDIT).toList();
    List<Finding> errors =
        harms.stream().filter(finding -> finding.severity() == Severity.ERROR).toList();
    return !harms.isEmpty()
        && (errors.isEmpty() ? harms : errors)
            .stream().allMatch(finding -> finding.example().schedule().actions().isEmpty());
  }

  /** Say whether the content of its input is recorded with its fixture. */
  private static boolean knowsInput(Coverage coverage) {
    return coverage.clean() != null && coverage.clean().states().containsKey(CleanRun.STDIN);
  }

  /** Give a command without its directories, which differ from checkout to checkout. */
  private static List<String> leaves(ScenarioReport scenario) {
    return scenario.origin().arguments().stream().map(Mask::plain).map(Paths::leaf).toList();
  }

  /** A finding vanishes just as well with the test that reached it. */
  static List<String> ofSuite(Suite was, Suite now) {
    List<String> doubts = new ArrayList<>();
    if (now.tests() < was.tests()) {
      doubts.add("fewer tests ran: " + now.tests() + ", was " + was.tests());
    }
    extra(
        doubts,
        "newly set aside: ",
        now.setAside().stream().map(Suite.SetAside::test).toList(),
        was.setAside().stream().map(Suite.SetAside::test).toList());
    return doubts;
  }

  private static List<String> option(ScenarioReport scenario, String name) {
    return scenario.options().getOrDefault(name, List.of());
  }

  private static void extra(
      List<String> doubts, String prefix, List<String> these, List<String> those) {
    List<String> extra = new ArrayList<>(these);
    extra.removeAll(those);
    if (!extra.isEmpty()) {
      doubts.add(prefix + String.join(", ", extra));
    }
  }
}
