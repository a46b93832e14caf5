package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.targets.runner.TestCase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Say who has made up a name that differs from run to run. Production code's may be beyond an
 * attacker's guess. A test's stands for a name that a user gives, which anyone may know.
 */
final class MadeUpNames {
  private static final String VARIES =
      "random|\\brand\\b|uuid|nanoid|\\b(cuid|ulid)|token_(hex|urlsafe)|next(int|long|bytes)|unique"
          + "|mktemp\\b|te?mp_?name|\\bnow\\b|new Date\\b|hrtime|nanotime|currenttimemillis"
          + "|time\\.time\\b|time_ns|strftime|getpid|process::id";
  private static final String PROCESS = "process\\.pid|\\$\\$|\\$RANDOM";

  /** Any word will do here, since in doubt a name is production code's. */
  private static final Predicate<String> MAY_MAKE_ONE =
      Pattern.compile(
              "(?i)"
                  + String.join("|", VARIES, PROCESS)
                  + "|tempy|mk[ds]temp|create_?temp|temp(orary)?_?(file|dir)"
                  + "|(new|next|gen|generate)_?(id|key|name)")
          .asPredicate();

  /** Finds a line of code that calls for such a value, and speaks of a path. */
  private static final Predicate<String> MAKES_ONE =
      Pattern.compile(
              "(?im)^(?![ \\t]*(#|//|/?\\*))(?=.*(path|dir|file|name|join|te?mp|folder|dest))"
                  + ".*(("
                  + VARIES
                  + "|\\btempy\\.file)[\\w.:]*\\(|\\btemp(orary)?file\\(|"
                  + PROCESS
                  + ")")
          .asPredicate();

  /** Finds the text that starts a string, or a name in one. */
  private static final Pattern START_OF_A_NAME = Pattern.compile("(?<=[\"'`/])[\\w.-]{4,}");

  private final Askers askers;
  private final Map<String, List<String>> linesThatMakeOne = new ConcurrentHashMap<>();

  /**
   * Take the project's directory, and a test for the paths in it that are not its production code.
   */
  MadeUpNames(String here, Predicate<String> isOthers) {
    askers = new Askers(here, isOthers, MAY_MAKE_ONE);
  }

  /**
   * Say whether it was the test, given the first call of production code that has the name.
   *
   * @param atOnce whether it is the first call of its episode
   */
  boolean isTests(TestCase test, String name, Request first, Site site, boolean atOnce) {
    if (makesPrivateEntry(first)) {
      return false;
    }
    List<String> making =
        linesThatMakeOne.computeIfAbsent(
            test.file().isEmpty() ? test.name() : test.file(),
            unused -> askers.textOf(test).lines().filter(MAKES_ONE).toList());
    if (making.stream()
        .flatMap(line -> START_OF_A_NAME.matcher(line).results())
        .anyMatch(start -> name.startsWith(start.group()))) {
      return true;
    }
    boolean testMakesSome = !making.isEmpty();
    // Code does not begin by suspecting a link at a name that it has only just made up.
    return askers.areOnStack(test, site)
        ? testMakesSome
            && atOnce
            && first.looksForLink()
            && site.frames().stream().noneMatch(frame -> MAY_MAKE_ONE.test(frame.method()))
        : testMakesSome || !askers.areElsewhere(test);
  }

  /** So does {@code mkstemp}, also in a program whose code cannot be read. */
  private static boolean makesPrivateEntry(Request call) {
    return call.needsFreeName(0) && (call.mode() & 077) == 0;
  }
}
