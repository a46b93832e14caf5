package dev.swaprace.internal.render;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Word the facts that every format states, so that they all say the same. The text is raw. */
final class Phrases {
  private Phrases() {}

  /** Give the damage, with its timing or audit rule and its CWE. */
  static String headline(Finding finding) {
    String kind = finding.rule() == null ? Words.of(finding.timing()) : finding.rule();
    return finding.title()
        + " ("
        + kind
        + (finding.cwe() > 0 ? ", CWE-" + finding.cwe() : "")
        + ")";
  }

  /** Name the audit rule, or else the harm. */
  static String kind(Finding finding) {
    return finding.rule() == null ? Words.of(finding.harm()) : finding.rule();
  }

  static String timing(Finding finding) {
    return switch (finding.timing()) {
      case PLANTED -> "planted: a move before the target starts does harm, with no race to win";
      case RACE -> "race: the move must land " + window(finding.example().timeline());
    };
  }

  /** Name the calls between which an example makes its first move in mid-run. */
  private static String window(List<Example.Event> timeline) {
    for (int at = 1; at < timeline.size(); at++) {
      if (timeline.get(at).part() == Example.Part.MOVE
          && timeline.get(at - 1).part() != Example.Part.MOVE) {
        String after = "in the window after " + call(timeline.get(at - 1));
        return timeline.stream()
            .skip(at)
            .filter(event -> event.part() != Example.Part.MOVE)
            .findFirst()
            .map(next -> after + " and before " + call(next))
            .orElse(after);
      }
    }
    return "while the target runs";
  }

  private static String call(Example.Event event) {
    return event.verb()
        + " "
        + event.subject()
        + (event.site() == null ? "" : " (" + event.site().label() + ")");
  }

  /** List the library frames between a finding's site and its call, innermost first. */
  static List<Frame> library(Finding finding) {
    List<Example.Event> timeline = finding.example().timeline();
    Site call = timeline.isEmpty() ? null : timeline.get(timeline.size() - 1).site();
    if (finding.harm() != Harm.AUDIT
        || call == null
        || finding.site().frames().isEmpty()
        || call.command() != null) {
      return List.of();
    }
    return call.frames()
        .subList(0, Math.max(0, call.frames().indexOf(finding.site().frames().get(0))));
  }

  /** Give an audit flag's count and sample path, which tell one line of a list from the next. */
  static String sampleCall(Finding finding) {
    List<Example.Event> timeline = finding.example().timeline();
    if (timeline.isEmpty()) {
      return "";
    }
    Example.Event call = timeline.get(timeline.size() - 1);
    return frequency(finding) + ", such as " + call.verb() + " " + call.subject();
  }

  static String frame(Frame frame) {
    return (frame.className().isEmpty() ? "" : frame.className() + ".")
        + frame.method()
        + "("
        + frame.label()
        + ")";
  }

  /**
   * Give the reason for which a finding is accepted and all that this takes in, to follow its line;
   * or nothing.
   */
  static String acceptance(Finding finding) {
    return finding.accepted() == null
        ? ""
        : ": "
            + finding.accepted()
            + (finding.covers().isEmpty()
                ? ""
                : " (With no stack, this id covers " + finding.covers() + ".)");
  }

  /** Say how often a finding was seen. */
  static String frequency(Finding finding) {
    return Text.count(finding.count(), finding.harm() == Harm.AUDIT ? "call" : "schedule");
  }

  /** Say what was run, and claim no more. */
  static String coverage(ScenarioReport scenario) {
    Coverage coverage = scenario.coverage();
    String calls = Text.count(scenario.calls(), "call");
    String ran =
        scenario.schedules() < coverage.planned()
            ? scenario.schedules() + " of " + Text.count(coverage.planned(), "planned schedule")
            : Text.count(scenario.schedules(), "schedule");
    String shard =
        coverage.shards() > 1 && coverage.shard() != Coverage.SOME_SHARDS
            ? " This is only shard "
                + coverage.shard()
                + " of "
                + coverage.shards()
                + ": merge all with swaprace report."
            : "";
    String attacker =
        scenario.schedules() == 0
            ? " No attack was made."
            : " The attacker could " + reach(scenario) + ".";
    return switch (coverage.mode()) {
          case SEARCH ->
              "Searched "
                  + calls
                  + " with "
                  + ran
                  + (coverage.represented() == 0
                      ? ""
                      : ", which stand for " + coverage.represented() + " more on similar calls")
                  + (coverage.depth() == 1 ? ", of one move each." : ".")
                  + attacker;
          case SCRIPTED -> "Ran only the scripted swaps: " + ran + ", " + calls + ".";
          case REPLAY ->
              scenario.schedules() == 0 ? "Replayed nothing." : "Replayed only " + ran + ".";
          case FUZZ ->
              "Sampled " + sample(scenario) + "." + attacker + " A sample can miss a race.";
          case AUDIT ->
              "Observed "
                  + calls
                  + " and attacked none. An audit shows where to look, not that the code is safe.";
        }
        + shard;
  }

  private static String reach(ScenarioReport scenario) {
    Coverage coverage = scenario.coverage();
    String inside =
        coverage.trusted().isEmpty() ? "" : " but " + String.join(", ", coverage.trusted());
    String contents = "change anything inside the root" + inside;
    if (scenario.trustsRootPath()) {
      return contents + "; the target trusts the path of the root itself";
    }
    return switch (coverage.reach()) {
      case STICKY -> "take any free name in the root" + inside + ", as in /tmp";
      case CONTENTS -> contents;
      case ROOT -> contents + ", and replace the root";
      case ANCESTORS -> contents + ", and replace the root or its parent";
    };
  }

  private static String sample(ScenarioReport scenario) {
    Coverage.Sample sample = scenario.coverage().sample();
    return sample == null
        ? Text.count(scenario.schedules(), "run")
        : Text.count(sample.runs(), "run")
            + " with seed "
            + sample.seed()
            + ", giving "
            + Text.count(sample.traces(), "distinct trace");
  }

  /**
   * Count findings by what they mean for the run, as in "1 cause, 2 failing findings, 1 warning".
   */
  static String tally(List<ScenarioReport> scenarios) {
    Map<String, Integer> counts = new HashMap<>();
    for (ScenarioReport scenario : scenarios) {
      scenario
          .findings()
          .forEach(finding -> counts.merge(scenario.status(finding), 1, Integer::sum));
      for (Cause cause : Cause.of(scenario)) {
        counts.merge(
            "CAUSE", cause.lead().fails(scenario.coverage().failOn()) ? 1 : 0, Integer::sum);
        cause.proved().forEach(flag -> counts.merge(scenario.status(flag), -1, Integer::sum));
      }
    }
    StringJoiner tally = new StringJoiner(", ").setEmptyValue("no findings");
    String[][] nouns = {
      {"CAUSE", "cause"},
      {"RED", "failing finding"},
      {"WARNING", "warning"},
      {"AUDIT", "audit flag"},
      {"ACCEPTED", "accepted finding"},
      {"ALLOWED", "allowed finding"}
    };
    for (String[] noun : nouns) {
      Integer count = counts.get(noun[0]);
      if (count != null && count > 0) {
        tally.add(Text.count(count, noun[1]));
      }
    }
    return tally.toString();
  }

  /** Give the first reason why a report is inconclusive; or nothing. */
  static String whyInconclusive(Report report) {
    return report.verdict() != Verdict.INCONCLUSIVE
        ? ""
        : Stream.concat(
                report.reasons().stream(),
                report.scenarios().stream().flatMap(scenario -> scenario.reasons().stream()))
            .findFirst()
            .orElse("");
  }

  /** Sum up a whole report, to follow its verdict. */
  static String summary(Report report) {
    if (report.scenarios().isEmpty()) {
      return "no scenario ran";
    }
    int open = 0;
    int audits = 0;
    for (ScenarioReport scenario : report.scenarios()) {
      open += scenario.verdict() == Verdict.INCONCLUSIVE ? 1 : 0;
      audits += scenario.coverage().mode() == Coverage.Mode.AUDIT ? 1 : 0;
    }
    return tally(report.scenarios())
        + " in "
        + Text.count(report.scenarios().size(), "scenario")
        + (open > 0 && report.scenarios().size() > 1 ? "; " + open + " inconclusive" : "")
        + (audits > 0 && audits < report.scenarios().size() ? "; " + audits + " only audited" : "");
  }
}
