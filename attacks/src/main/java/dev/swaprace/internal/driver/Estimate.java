package dev.swaprace.internal.driver;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.text.Text;
import java.time.Duration;

/** Work out how long a search takes, and put that into words. */
public final class Estimate {
  /** How many schedules a first move leads to on most targets, itself included. */
  private static final int LEAST_GROWTH = 2;

  private static final int MOST_GROWTH = 10;

  /** The same for a schedule that is waiting when a search is well under way. */
  private static final int LATE_GROWTH = 3;

  private static final int USUAL_SCHEDULES = 200;

  private Estimate() {}

  /** Give the least that a search of so many first moves needs. */
  public static Duration least(int firstMoves, Duration run, Options options) {
    return run.multipliedBy((long) LEAST_GROWTH * firstMoves)
        .dividedBy(Math.min(options.jobs(), Runtime.getRuntime().availableProcessors()));
  }

  /** Say what it needs, before it starts. */
  public static String atStart(int firstMoves, Duration least, Options options) {
    return Text.count(firstMoves, "schedule")
        + " to start with. The search needs "
        + range(least, least.multipliedBy(MOST_GROWTH / LEAST_GROWTH))
        + ", or more if they lead to many others."
        + (least.compareTo(options.budget()) > 0
            ? " That is more than the budget of " + words(options.budget()) + ": raise --budget."
            : "");
  }

  /** Say what the whole search would have needed, from the time that some of its schedules took. */
  public static String inAll(int ran, int planned, Duration each, Options options) {
    Duration rest = each.multipliedBy(Math.max(1, planned - ran));
    return "The whole search needs "
        + range(options.budget().plus(rest), options.budget().plus(rest.multipliedBy(LATE_GROWTH)))
        + ". ";
  }

  /** Say what a search needs of which only the time of a run is known. */
  public static String ofUnplanned(Duration run) {
    return "A run takes "
        + run.toMillis()
        + " ms, so a search of "
        + USUAL_SCHEDULES
        + " schedules needs about "
        + words(run.multipliedBy(USUAL_SCHEDULES))
        + ". ";
  }

  /** Say what a fuzzer would have needed that made only some of its runs. */
  public static String ofRuns(int made, int wanted, Options options) {
    return "All of them need about "
        + words(options.budget().dividedBy(made).multipliedBy(wanted))
        + ". ";
  }

  private static String range(Duration least, Duration most) {
    return words(least).equals(words(most))
        ? "about " + words(most)
        : "about " + words(least) + " to " + words(most);
  }

  public static String words(Duration time) {
    long seconds = Math.max(1, time.plusMillis(500).toSeconds());
    return seconds < 120
        ? seconds + " s"
        : seconds < 7200 ? (seconds + 30) / 60 + " min" : (seconds + 1800) / 3600 + " h";
  }
}
