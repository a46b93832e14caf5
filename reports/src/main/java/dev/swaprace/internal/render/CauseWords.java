package dev.swaprace.internal.render;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Word a cause. The text is raw. */
final class CauseWords {
  private CauseWords() {}

  /** Say in a few words what is wrong. */
  static String heading(Cause cause) {
    Finding lead = cause.lead();
    return switch (lead.harm()) {
      case AUDIT -> "a rule flags a call";
      case EXPOSED, DESCRIPTOR_LEAK -> "the code " + lead.title();
      default -> {
        if (lead.example().schedule().actions().isEmpty()) {
          yield "the code leaves the root with no move";
        }
        if (lead.timing() == Timing.RACE) {
          yield cause.check().isPresent()
              ? "a check is defeated"
              : "a swap in mid-run redirects the code";
        }
        if (!links(lead)) {
          yield "the code trusts what it finds";
        }
        yield lead.example()
                .schedule()
                .label()
                .matches("(?s).*\\+(relative|prefixed|climbing|chained).*")
            ? "a check lets the link through"
            : "the code simply follows links";
      }
    };
  }

  private static boolean links(Finding finding) {
    return finding.example().schedule().actions().stream()
        .anyMatch(action -> action.move().equals("symlink"));
  }

  /** Say why, in a sentence or two; or nothing. */
  static String explanation(Cause cause) {
    Finding lead = cause.lead();
    if (lead.example().schedule().actions().isEmpty()) {
      return "";
    }
    if (lead.timing() == Timing.PLANTED) {
      return "The attacker can prepare this before the target starts, and has no race to win.";
    }
    return "The move does no such harm if it is made before the start. It does when it lands "
        + (cause.check().isPresent() ? "between the check and the use." : "just before the use.")
        + (followed(cause).isEmpty()
            ? ""
            : " The code also simply follows a planted link, as the findings marked \"planted\""
                + " show.");
  }

  private static List<Finding> followed(Cause cause) {
    return cause.findings().stream()
        .filter(
            finding ->
                finding.timing() == Timing.PLANTED && links(finding) && finding.accepted() == null)
        .toList();
  }

  /**
   * Give the options that say that its links are meant to be followed; or nothing. A defeated check
   * is never meant.
   */
  static String allowance(Cause cause) {
    boolean raced =
        cause.findings().stream()
            .anyMatch(
                finding -> finding.timing() == Timing.RACE && finding.severity() == Severity.ERROR);
    String options =
        followed(cause).stream()
            .filter(finding -> finding.severity() == Severity.ERROR)
            .map(
                finding ->
                    "--allow '"
                        + (Words.of(finding.harm()) + ":" + glob(finding, raced))
                            .replace("'", "'\\''")
                        + "'")
            .distinct()
            .limit(6)
            .collect(joining(" "));
    return options.isEmpty()
        ? ""
        : "if it is meant to follow links there, say so with "
            + options
            + (raced ? " (the race still fails)" : "");
  }

  /**
   * Name the whole tree that the link lay in; or, where that would let a race pass too, its entry
   * alone.
   */
  private static String glob(Finding finding, boolean alone) {
    EntryName entry =
        finding.example().schedule().actions().stream()
            .filter(action -> action.move().equals("symlink"))
            .findFirst()
            .orElseThrow()
            .entry();
    while (!alone && entry.isInside() && entry.parent().isInside()) {
      entry = entry.parent();
    }
    return (entry.top().isRoot() ? entry.text() : entry.inFull())
        + (entry.isInside() && !alone ? "/**" : "");
  }

  /** Give a site's line with its function, and the user's own line beside it. */
  static String line(Site site) {
    Optional<Frame> line = site.line();
    return site.label()
        + line.filter(frame -> !frame.method().isEmpty())
            .map(frame -> ", in " + frame.method())
            .orElse("")
        + site.users()
            .filter(frame -> !Optional.of(frame).equals(line))
            .map(frame -> "; from your " + frame.label())
            .orElse("");
  }

  /** Give the line of a cause's check, with its caller where it lies in a helper. */
  static Optional<String> check(Cause cause) {
    Set<String> using = cause.use().own().stream().map(Frame::stableMethod).collect(toSet());
    return cause
        .check()
        .map(Example.Event::site)
        .map(
            site ->
                line(site)
                    + site.own().stream()
                        .filter(frame -> frame.line() > 0)
                        .skip(1)
                        .limit(1)
                        .filter(
                            caller ->
                                site.line().equals(site.users())
                                    && !using.contains(site.line().orElseThrow().stableMethod()))
                        .map(caller -> ", from " + caller.label())
                        .collect(joining()));
  }

  /** Name a harm's site, and the callers that tell it from the cause's others on that line. */
  static String where(Finding finding, Cause cause) {
    List<Frame> own = finding.site().own();
    Set<Integer> differing = new TreeSet<>();
    for (Finding other : cause.findings()) {
      List<Frame> theirs = other.site().own();
      if (other.site().label().equals(finding.site().label()) && differing.size() < 3) {
        IntStream.range(1, own.size())
            .filter(
                at -> at >= theirs.size() || !own.get(at).label().equals(theirs.get(at).label()))
            .findFirst()
            .ifPresent(differing::add);
      }
    }
    Optional<String> check =
        checkOf(finding)
            .filter(
                label ->
                    cause.findings().stream()
                        .anyMatch(
                            other ->
                                other.harm() == finding.harm()
                                    && other.site().own().equals(own)
                                    && checkOf(other)
                                        .filter(theirs -> !theirs.equals(label))
                                        .isPresent()));
    return finding.site().label()
        + check.map(label -> " after " + label).orElse("")
        + differing.stream().map(at -> " from " + own.get(at).label()).collect(joining())
        + (finding.covers().isEmpty()
            ? ""
            : finding.covers().substring(Math.max(0, finding.covers().indexOf(") on ") + 1)));
  }

  private static Optional<String> checkOf(Finding finding) {
    return new Cause(List.of(finding), List.of()).check().map(Example.Event::site).map(Site::label);
  }

  /** Say why a site has no line of its own, and what would give one; or nothing. */
  static String noLine(Site site) {
    return site.command() == null ? "" : site.command().noLine();
  }

  static String proved(Cause cause) {
    return cause.proved().stream().map(Phrases::kind).distinct().collect(joining(", "));
  }
}
