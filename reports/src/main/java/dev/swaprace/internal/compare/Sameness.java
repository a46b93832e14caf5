package dev.swaprace.internal.compare;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.report.Judgement;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Say when a finding of one run is that of another. */
final class Sameness {
  private Sameness() {}

  static boolean isStillThere(Finding was, Finding is, boolean sameCause) {
    return is.severity().compareTo(was.severity()) <= 0
        && (sameCause || isRenamed(was, is) || isMoved(was, is));
  }

  /**
   * An edit to one of its lines or methods gives a finding another id, and so does a stack that
   * only one of the runs could read. Neither fixes it.
   */
  static boolean isRenamed(Finding was, Finding is) {
    // A race that no judge has ruled on may be one only in name.
    boolean mayBeFollowed = was.judgement() == null && is.flaw() == Flaw.FOLLOWS_LINKS;
    return (was.timing() == is.timing() || mayBeFollowed) && isSameHarmAndPlace(was, is);
  }

  /**
   * List those of a run's findings that stand for one of them: itself, and in a suite its line's.
   */
  static Stream<Finding> onItsLine(Finding finding, List<Finding> findings) {
    return findings.stream()
        .filter(
            other ->
                other.equals(finding)
                    || (finding.example().test() != null
                        && other.timing() == finding.timing()
                        && other.severity() == finding.severity()
                        && other.flaw() == finding.flaw()
                        && other.site().place().equals(finding.site().place())));
  }

  /** An error through a symbolic link hides the warning for a hard link, which its fix uncovers. */
  static boolean isUncovered(Finding was, Finding is) {
    return was.severity() == Severity.ERROR
        && is.severity() == Severity.WARNING
        && takesHardLink(is)
        && !takesHardLink(was);
  }

  private static boolean takesHardLink(Finding finding) {
    return finding.example().schedule().actions().stream()
        .anyMatch(action -> action.move().equals("hardlink"));
  }

  static boolean isSameHarmAndPlace(Finding was, Finding is) {
    if (was.identity() == null
        || was.harm() != is.harm()
        || !Objects.equals(was.rule(), is.rule())) {
      return false;
    }
    if (was.site().hasLine() != is.site().hasLine()) {
      return was.site().key().equals(is.site().key());
    }
    if (!was.site().hasLine()) {
      // A secret in the scenario's name is part of the ids, and may have been replaced since.
      return !was.covers().isEmpty()
          && was.covers().equals(is.covers())
          && was.site().stack().equals(is.site().stack());
    }
    // A suite's line may be raced through another test, with other callers and names.
    if (was.example().test() != null && is.example().test() != null) {
      return methods(was).get(0).equals(methods(is).get(0))
          && calls(was, Example.Event::verb).equals(calls(is, Example.Event::verb));
    }
    return methods(was).equals(methods(is))
        && calls(was, Sameness::inFull).equals(calls(is, Sameness::inFull));
  }

  private static List<String> methods(Finding finding) {
    return finding.site().own().stream().map(Frame::stableMethod).toList();
  }

  private static String inFull(Example.Event event) {
    return event.verb() + " " + event.subject();
  }

  private static List<String> calls(Finding finding, Function<Example.Event, String> words) {
    return finding.example().timeline().stream()
        .skip(Math.max(0, finding.example().timeline().size() - 1))
        .map(words)
        .toList();
  }

  static boolean isInSuite(Finding finding) {
    return finding.example().test() != null;
  }

  /** The same call, with the same harm, has gone into a helper or come out of one. */
  static boolean isMoved(Finding was, Finding is) {
    if (was.identity() == null
        || was.harm() != is.harm()
        || was.harm() == Harm.AUDIT
        || was.timing() != is.timing()
        || !was.site().hasLine()
        || !is.site().hasLine()) {
      return false;
    }
    Function<Example.Event, String> words = isInSuite(was) ? Example.Event::verb : Sameness::inFull;
    List<String> earlier = methods(was);
    List<String> later = methods(is);
    return calls(was, words).equals(calls(is, words))
        && (later.indexOf(earlier.get(0)) > 0 || earlier.indexOf(later.get(0)) > 0);
  }

  /** Its function is no longer in a suite, and another has the very same lines and harm. */
  static boolean isRelocated(Finding was, Finding is, @Nullable Suite now) {
    return now != null
        && was.harm() == is.harm()
        && was.flaw() == is.flaw()
        && was.site().hasLine()
        && now.sites().stream().noneMatch(site -> site.functions().contains(methods(was).get(0)))
        && !texts(was).isEmpty()
        && texts(was).equals(texts(is));
  }

  /** Give the source of its line and of its guard's, as far as its report shows them. */
  private static List<String> texts(Finding finding) {
    return Stream.concat(
            Stream.of(finding.site()), Stream.ofNullable(finding.judgement()).map(Judgement::guard))
        .filter(Objects::nonNull)
        .flatMap(site -> site.line().stream())
        .flatMap(frame -> text(finding, frame).stream())
        .toList();
  }

  private static Optional<String> text(Finding finding, Frame frame) {
    return Stream.ofNullable(finding.example().source())
        .flatMap(List::stream)
        .filter(
            shown -> Paths.leaf(shown.file()).equals(frame.file()) && shown.first() <= frame.line())
        .flatMap(shown -> shown.lines().stream().skip(frame.line() - shown.first()).limit(1))
        .map(String::strip)
        .findFirst();
  }
}
