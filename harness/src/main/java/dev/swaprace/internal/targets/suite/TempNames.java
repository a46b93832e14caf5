package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.targets.runner.TestCase;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Tell a fixed name in the temp directory that a test has chosen from one that production code has.
 * Only the latter is a fault, and in any doubt the name is production code's.
 */
final class TempNames {
  /** Finds each language's ways to ask for that directory, and the packages that give it. */
  private static final Predicate<String> ASKS =
      Pattern.compile(
              "(?i)te?mp[-_]?(dir|file|folder|path|root|nam)|mktemp|temporary(dir|file)|runtime_?dir"
                  + "|[\"'`](/var)?/tmp|[\"'](te?mp[y-]?)[\"']|P_tmp")
          .asPredicate();

  private final Askers askers;

  /**
   * Take the project's directory, and a test for the paths in it that are not its production code.
   */
  TempNames(String here, Predicate<String> isOthers) {
    askers = new Askers(here, isOthers, ASKS);
  }

  /**
   * Say whether a test spells a name and asks for the temp directory, and no other code does that.
   *
   * @param call the site of a call of production code
   */
  boolean isChosenBy(TestCase test, String name, Site call) {
    return spells(test, name) && !askers.areOnStack(test, call) && !askers.areElsewhere(test);
  }

  /** Say whether a test spells a name that the code of a call may build by itself. */
  boolean isKnownTo(TestCase test, String name, Site call) {
    return spells(test, name) && askers.areOnStack(test, call);
  }

  private boolean spells(TestCase test, String name) {
    String code = askers.textOf(test);
    return Pattern.compile("[\"'`/]" + Pattern.quote(name) + "[\"'`/]").matcher(code).find()
        && ASKS.test(code);
  }
}
