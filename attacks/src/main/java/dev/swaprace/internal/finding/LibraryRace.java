package dev.swaprace.internal.finding;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Example;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Stand for a race whose check and use lie inside one call of the standard library, which is then
 * at fault too.
 *
 * @param file that of the library's function that makes both
 */
record LibraryRace(String file) {
  static final String CAVEAT =
      "The check and the use lie inside one call of the standard library, so a newer version of"
          + " that may fix it.";

  static Optional<LibraryRace> of(Site check, Site use) {
    List<Frame> checking = outermostFirst(check);
    List<Frame> using = outermostFirst(use);
    if (use.command() == null
        || using.size() == use.frames().size()
        || !use.own().equals(check.own())) {
      return Optional.empty();
    }
    return IntStream.range(0, Math.min(checking.size(), using.size()))
        .filter(at -> !checking.get(at).equals(using.get(at)))
        .limit(1)
        .filter(
            at ->
                using.get(at).line() > 0
                    && using.get(at).stableMethod().equals(checking.get(at).stableMethod()))
        .mapToObj(at -> new LibraryRace(using.get(at).file()))
        .findFirst();
  }

  private static List<Frame> outermostFirst(Site site) {
    List<Frame> library =
        new ArrayList<>(site.frames().stream().takeWhile(Frame::isStandard).toList());
    Collections.reverse(library);
    return library;
  }

  /** Add that file's innermost line to a site's label. */
  Site label(Site site) {
    return site.frames().stream()
        .filter(frame -> frame.isStandard() && frame.file().equals(file))
        .findFirst()
        .map(
            frame ->
                new Site(
                    site.label() + " (in " + frame.label() + ")", site.frames(), site.command()))
        .orElse(site);
  }

  Example.Event label(Example.Event event) {
    Site site = event.site();
    return site == null
        ? event
        : new Example.Event(
            event.part(), event.verb(), event.subject(), label(site), event.effect());
  }
}
