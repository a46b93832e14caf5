package dev.swaprace.internal.render;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.report.Judgement;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Word a cause. The text is raw. */
final class CauseWords {
  private static final int MAX_FILES = 6;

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
        Flaw flaw = lead.flaw();
        yield flaw != null
            ? heading(flaw)
            : lead.timing() == Timing.RACE
                ? "a move in mid-run does harm"
                : "a planted move does harm";
      }
    };
  }

  static String heading(Flaw flaw) {
    return switch (flaw) {
      case HOLE_IN_GUARD -> "a guard has a hole";
      case DEFEATED_GUARD -> "a guard is defeated";
      case OPEN_WINDOW -> "a window is open";
      case TRUSTS_ENTRY -> "the code trusts what it finds";
      case FOLLOWS_LINKS -> "the code simply follows links";
    };
  }

  /** Say why, in a sentence or two; or nothing. */
  static String explanation(Cause cause) {
    Finding lead = cause.lead();
    Flaw flaw = lead.flaw();
    if (flaw == null) {
      return "";
    }
    boolean swapsRoot =
        lead.severity() == Severity.WARNING
            && lead.example().schedule().actions().stream()
                .anyMatch(move -> !move.entry().isInside());
    String why =
        switch (flaw) {
          case HOLE_IN_GUARD ->
              "The check keeps one form of this move out, and passes this one, with no race to win."
                  + (cause.findings().stream()
                          .anyMatch(other -> other.flaw() == Flaw.DEFEATED_GUARD)
                      ? " A move after the check gets past it too."
                      : "");
          case DEFEATED_GUARD ->
              "The check keeps this move out when it sees it. The attacker times the move so that"
                  + " it does not.";
          case OPEN_WINDOW ->
              swapsRoot
                  ? "The code has already resolved its root, and looks that path up again."
                  : "Nothing checks the entry. A move does no harm before the start, but it does"
                      + " just before the use.";
          case TRUSTS_ENTRY, FOLLOWS_LINKS ->
              "Nothing checks the entry, so the attacker can prepare it before the start, with no"
                  + " race to win.";
        };
    return flaw != Flaw.FOLLOWS_LINKS
            && cause.findings().stream()
                .anyMatch(
                    other ->
                        other.severity() == Severity.ERROR && other.flaw() == Flaw.FOLLOWS_LINKS)
        ? why + " The code also simply follows a link that is planted on the way there."
        : why;
  }

  /**
   * Give the option that lets the links of some causes pass; or nothing. No guard is ever allowed
   * to fail.
   */
  static String allowance(List<Cause> causes) {
    List<String> files =
        causes.stream()
            .filter(cause -> cause.lead().flaw() == Flaw.FOLLOWS_LINKS)
            .flatMap(cause -> cause.findings().stream())
            .filter(finding -> finding.severity() == Severity.ERROR && finding.accepted() == null)
            .flatMap(finding -> Stream.ofNullable(finding.judgement()))
            .filter(judgement -> judgement.kind() == Flaw.FOLLOWS_LINKS && !judgement.meant())
            .map(Judgement::source)
            .distinct()
            .sorted()
            .toList();
    if (files.isEmpty()) {
      return "";
    }
    return "if that is meant, say so with "
        + (files.size() > MAX_FILES ? Stream.of("**") : files.stream())
            .map(glob -> "--follows-links " + Text.shell(glob))
            .collect(joining(" "))
        + (files.size() > MAX_FILES ? ", or name only some of the files" : "");
  }

  /** Give a site's line with its function, and the user's own line beside it. */
  static String line(Site site) {
    Optional<Frame> line = site.line();
    return site.label()
        + line.filter(frame -> !frame.method().isEmpty())
            .map(frame -> ", in " + frame.function())
            .orElse("")
        + site.users()
            .filter(frame -> !Optional.of(frame).equals(line))
            .map(frame -> "; from your " + frame.label())
            .orElse("");
  }

  /** Give the user's own line that a fix would change, with its function. */
  static String edit(Cause cause) {
    Site use = cause.use();
    return directory(cause)
        + use.users()
            .filter(frame -> !use.line().equals(Optional.of(frame)))
            .map(
                frame ->
                    frame.label() + ", in " + frame.function() + ", which calls " + use.label())
            .orElseGet(() -> line(use));
  }

  /** Give the way from the project's top to the file to edit, since many may be called index.js. */
  private static String directory(Cause cause) {
    Judgement judgement = cause.lead().judgement();
    String source = judgement == null ? "" : judgement.source();
    return cause
        .use()
        .users()
        .filter(
            frame ->
                frame.language() != null
                    && source.endsWith("/" + frame.file())
                    && !frame.sourcePath().equals("/" + source))
        .map(frame -> Paths.parent(source) + "/")
        .orElse("");
  }

  /** Give the line of a cause's check, with its caller where it lies in a helper. */
  static Optional<String> check(Cause cause) {
    Set<String> using = cause.use().own().stream().map(Frame::stableMethod).collect(toSet());
    return cause
        .check()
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
        + (finding.coveredEntries().isEmpty() ? "" : " on " + finding.coveredEntries());
  }

  private static Optional<String> checkOf(Finding finding) {
    return new Cause(List.of(finding), List.of()).check().map(Site::label);
  }

  /** Say why a site has no line that the user could edit, and what would give one; or nothing. */
  static String noLine(Site site) {
    return site.command() == null || site.isInStartedProgram() ? "" : site.command().noLine();
  }

  static String proved(Cause cause) {
    return cause.proved().stream().map(Phrases::kind).distinct().collect(joining(", "));
  }
}
