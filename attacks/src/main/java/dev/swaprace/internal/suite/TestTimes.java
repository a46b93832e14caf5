package dev.swaprace.internal.suite;

import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.Survey;
import dev.swaprace.internal.targets.suite.TestLog;
import java.util.Map;
import java.util.TreeMap;

/**
 * Keep each test's time from one run to the next. Tests are chosen by their times, and which is
 * chosen can decide a lesser finding, so a pause of the machine must not change that choice.
 */
final class TestTimes {
  private static final long FACTOR = 2;
  private static final long PAUSE_MILLIS = 1000;

  private TestTimes() {}

  /** Set the time by which each test is chosen, and give those times for the next run. */
  static Map<String, Integer> steady(Survey survey, Map<String, Integer> earlier) {
    Map<String, Integer> times = new TreeMap<>();
    for (TestCase test : survey.tests()) {
      TestLog log = survey.log(test);
      if (!log.visits.isEmpty()) {
        String key = Text.digest(12, test.process().directory(), test.id());
        int now = (int) log.millis;
        int chosenBy = steady(now, earlier.getOrDefault(key, now));
        log.chooseBy(chosenBy);
        times.put(key, chosenBy);
      }
    }
    return times;
  }

  static int steady(int now, int earlier) {
    return Math.max(now, earlier) <= FACTOR * Math.min(now, earlier) + PAUSE_MILLIS ? earlier : now;
  }
}
