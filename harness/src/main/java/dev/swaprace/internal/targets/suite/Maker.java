package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Say whose a call in a test's run is.
 *
 * @param site for production code, the stack without the test that called it
 * @param inTest the line of the test that called production code or awaits a stray call, if it is
 *     on the stack, and then its callers
 * @param startedAt the line of the test at which production code gave this work to a thread, if
 *     that is known. The test may have gone on since
 */
public record Maker(Party party, Site site, List<Frame> inTest, @Nullable Frame startedAt) {
  Maker(Party party, Site site, List<Frame> inTest) {
    this(party, site, inTest, null);
  }

  /** Name the parties. */
  public enum Party {
    PRODUCTION,
    /** A test or its framework. */
    TEST,
    /** A test's callback in the midst of production code, or work that a test gave to a thread. */
    BYSTANDER,
    /** Its stack has no line of the project, or only one of a test that awaits it. */
    STRAY
  }

  /** Give the first of those. */
  @Nullable Frame test() {
    return inTest.isEmpty() ? null : inTest.get(0);
  }

  /** Say whether the test has called it, and does not merely await it. */
  boolean isCalledByTest() {
    Frame test = test();
    return test != null && !test.awaits();
  }

  Maker asStray() {
    return new Maker(Party.STRAY, site, List.of());
  }
}
