package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import java.util.List;
import java.util.stream.Stream;

/** Give a site to a call that has no line of the project on its stack. */
public final class StrayCalls {
  private static final String OR_LATER = " (or later)";

  private StrayCalls() {}

  /** Put it down to the lines of production code's latest call. */
  static Site after(Site latest, Site stray) {
    List<Frame> own =
        stray.frames().stream().takeWhile(frame -> frame.owner() != Frame.Owner.TEST).toList();
    boolean needsMark = !isUnsure(latest) && own.stream().noneMatch(frame -> goesOn(frame, latest));
    List<Frame> frames =
        Stream.concat(
                own.stream(),
                latest.frames().stream()
                    .filter(frame -> frame.owner() == null)
                    .map(frame -> needsMark ? frame.remarking(OR_LATER) : frame))
            .toList();
    Site.Command command = stray.command();
    return command == null
        ? new Site(Site.own(frames).get(0).label(), frames)
        : Site.of(frames, command);
  }

  /** Say whether a function of a library that was at work in that call has moved on. */
  private static boolean goesOn(Frame frame, Site latest) {
    return frame.owner() == Frame.Owner.LIBRARY
        && !frame.method().startsWith("<")
        && latest.frames().stream()
            .anyMatch(
                earlier ->
                    earlier.stableMethod().equals(frame.stableMethod())
                        && earlier.line() != frame.line());
  }

  /** Say whether a test may as well have started the call as production code. */
  public static boolean isUnsure(Site site) {
    return site.frames().stream().anyMatch(frame -> frame.method().endsWith(OR_LATER));
  }
}
