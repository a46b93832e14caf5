package dev.swaprace.internal.render;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.model.Harm;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Say in one sentence what happens in a cause, as the title of a bug report does. The text is raw.
 */
final class CauseTitle {
  private final Finding lead;
  private final Site use;
  private final @Nullable Site check;

  /** Whether the user's own code joins the check to the use, so that a library only relays each. */
  private final boolean isUsers;

  private CauseTitle(Cause cause) {
    lead = cause.lead();
    use = cause.use();
    check = cause.check().orElse(null);
    isUsers =
        check != null
            && check.users().isPresent()
            && use.users().isPresent()
            && !check.users().map(Frame::label).equals(use.users().map(Frame::label));
  }

  static String of(Cause cause) {
    return new CauseTitle(cause).text();
  }

  static String of(Finding finding) {
    return of(new Cause(List.of(finding), List.of()));
  }

  private String text() {
    String who = who(use);
    Flaw flaw = lead.flaw();
    if (flaw == null) {
      return who + " " + lead.title() + " at " + label(use);
    }
    boolean link = moves("symlink") && lead.harm() != Harm.TAMPER;
    if (check != null && (flaw == Flaw.DEFEATED_GUARD || flaw == Flaw.HOLE_IN_GUARD)) {
      String what =
          link ? "for a link" : lead.harm() == Harm.TAMPER ? "a file's content" : "an entry";
      String then =
          flaw == Flaw.HOLE_IN_GUARD
              ? (link ? "follows it" : "uses it")
              : !link
                  ? "uses what has replaced it"
                  : lead.harm() == Harm.PUBLISH ? "passes one on" : "follows one";
      String checker = who(check);
      return checker
          + " checks "
          + what
          + " at "
          + label(check)
          + (flaw == Flaw.HOLE_IN_GUARD
              ? (link ? ", but lets one through" : ", but lets the attacker's through")
              : "")
          + ", and "
          + (checker.equals(who) ? "" : who + " ")
          + then
          + " "
          + after(check);
    }
    return who
        + (link ? " follows a link at " : " uses what the attacker has made at ")
        + label(use)
        + (flaw == Flaw.OPEN_WINDOW ? ", if that comes just before the call" : "");
  }

  private Optional<Frame> line(Site site) {
    return isUsers ? site.users() : site.line();
  }

  /** The innermost function of a library is often a mere wrapper, which its user has never seen. */
  private String who(Site site) {
    return site.users()
        .filter(own -> !Optional.of(own).equals(line(site)))
        .map(own -> "the library that " + name(Optional.of(own)) + " calls at " + own.label())
        .orElseGet(() -> name(line(site)));
  }

  private static String name(Optional<Frame> line) {
    return line.map(Frame::function).filter(name -> name.matches("[\\w$].*")).orElse("the code");
  }

  private boolean moves(String name) {
    return lead.example().schedule().actions().stream().anyMatch(move -> move.move().equals(name));
  }

  /** Name the use, given the check that was just named. */
  private String after(Site checked) {
    Frame first = line(checked).orElse(null);
    Frame second = line(use).orElse(null);
    if (first == null || second == null || !first.sourcePath().equals(second.sourcePath())) {
      return "at " + label(use);
    }
    return first.line() == second.line() ? "on the same line" : "at line " + second.line();
  }

  private String label(Site site) {
    return line(site).map(Frame::label).orElse(site.label());
  }
}
