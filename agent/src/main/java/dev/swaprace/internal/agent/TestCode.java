package dev.swaprace.internal.agent;

import java.util.regex.Pattern;

/** Tell a project's tests from the code that they test. */
final class TestCode {
  /** Where Maven, sbt, Gradle and IntelliJ put them. */
  private static final Pattern PLACE =
      Pattern.compile(
          ".*/(test-classes|classes/\\w+/(test|\\w+Test|testFixtures)|out/test/[^/]+)/?|.*-(tests|test-fixtures)\\.jar");

  private static final Pattern PRODUCTION =
      Pattern.compile(".*/(target/classes|classes/\\w+/main)/?");
  private static final Pattern NAME =
      Pattern.compile("(.*\\.)?(Test[A-Z]\\w*|\\w+(Tests?|TestCase|IT))(\\$.*)?");

  /** With no framework in the JVM, a class beside the tests is a program like any other. */
  private static final boolean TESTING =
      Pattern.compile("(junit|testng|surefire|gradle-worker)[^/:]*\\.jar(:|$)")
          .matcher(System.getProperty("java.class.path", ""))
          .find();

  private TestCode() {}

  /**
   * Decide for a class, given the directory or jar that it came from.
   *
   * @param users whether it is the user's own, and not a library's
   */
  static boolean holds(String name, String location, boolean users) {
    return TESTING
        && (PLACE.matcher(location).matches()
            || (users && !PRODUCTION.matcher(location).matches() && NAME.matcher(name).matches()));
  }
}
