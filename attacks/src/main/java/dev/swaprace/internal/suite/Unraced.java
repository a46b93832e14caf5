package dev.swaprace.internal.suite;

import java.util.List;

/** Say why the search of an episode left one of its sites unraced, and what to do about it. */
final class Unraced {
  static final String NO_TURN = "The run ended before its turn. Raise --budget.";

  static final String ONLY_SWAPS =
      "It had its first swap, and the run ended before the rest. Raise --budget.";

  static final String OUT_OF_TIME = "The budget ended during its search. Raise --budget.";

  private Unraced() {}

  /**
   * Give the true reason for a line that lacked only time, once a failing finding has ended the
   * run.
   */
  static String afterFailingFast(String reason) {
    return List.of(NO_TURN, ONLY_SWAPS, OUT_OF_TIME).contains(reason)
        ? "The run stopped at its first failing finding. Leave out --fail-fast."
        : reason;
  }

  static String after(Candidate candidate, EpisodeSearch.Result result, String site) {
    if (result.end() == EpisodeSearch.End.SET_ASIDE) {
      return setAside(candidate, result.reason());
    }
    if (result.end() != EpisodeSearch.End.WHOLE) {
      return result.reason();
    }
    return result.sites().containsKey(site)
        ? "It works in a place where no move can be made, such as on a directory that holds the"
            + " running code. Add a test that gives it a directory of its own."
        : notReached(candidate);
  }

  static String setAside(Candidate candidate, String reason) {
    return candidate.isNoTests() ? notReached(candidate) : "Its test is set aside. " + reason;
  }

  static String notReached(Candidate candidate) {
    return candidate.visit.adopted || candidate.episode.line().isEmpty()
        ? "It runs outside any one test, such as at the exit, on a timer or on a thread that no"
            + " test waits for. Add a test that calls that code, or that waits for it."
        : "Its test does not reach it when it runs alone, so it depends on chance or on what other"
            + " tests leave behind. Add a test that reaches it by itself.";
  }
}
