package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.targets.runner.TestCase;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Say who has made up a name that differs from run to run. Production code's may be beyond an
 * attacker's guess. A test's stands for a name that a user gives, which anyone may know.
 */
final class MadeUpNames {
  private static final String CHANCE =
      "(?i)random|\\brand\\b|uuid|nanoid|\\b[cu]l?uid\\b|\\bulid|token_(hex|urlsafe)|next(int|long|bytes)"
          + "|unique|mktemp\\b|tempy|te?mp_?name";
  private static final String CLOCK_OR_PROCESS =
      "|\\bnow\\b|new Date\\(\\)|hrtime|nanotime|currenttimemillis|time\\.time\\b|time_ns|strftime"
          + "|getpid|process(\\.pid|::id)|\\$\\$";

  /** The calls of these show whose name it is, so they tell nothing about a test. */
  private static final String TEMP_FILES =
      "|mk[ds]temp|create_?temp|temp(orary)?_?(file|dir)|(new|next|gen|generate)_?(id|key|name)";

  private static final Predicate<String> IN_A_TEST =
      Pattern.compile(CHANCE + CLOCK_OR_PROCESS + "|tempfile\\(").asPredicate();
  private static final Predicate<String> IN_PRODUCTION =
      Pattern.compile(CHANCE + CLOCK_OR_PROCESS + TEMP_FILES).asPredicate();

  private final Askers askers;

  /**
   * Take the project's directory, and a test for the paths in it that are not its production code.
   */
  MadeUpNames(String here, Predicate<String> isOthers) {
    askers = new Askers(here, isOthers, IN_PRODUCTION);
  }

  /**
   * Say whether it was the test, given the first call of production code that has the name.
   *
   * @param atOnce whether it is the first call of its episode
   */
  boolean isTests(TestCase test, Request first, Site site, boolean atOnce) {
    if (makesPrivateEntry(first)) {
      return false;
    }
    boolean testMakesSome = IN_A_TEST.test(askers.textOf(test));
    // Code does not begin by suspecting a link at a name that it has only just made up.
    return askers.areOnStack(test, site)
        ? testMakesSome
            && atOnce
            && first.looksForLink()
            && site.frames().stream().noneMatch(frame -> IN_PRODUCTION.test(frame.method()))
        : testMakesSome || !askers.areElsewhere(test);
  }

  /** So does {@code mkstemp}, also in a program whose code cannot be read. */
  private static boolean makesPrivateEntry(Request call) {
    return call.needsFreeName(0) && (call.mode() & 077) == 0;
  }
}
