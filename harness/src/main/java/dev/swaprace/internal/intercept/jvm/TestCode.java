package dev.swaprace.internal.intercept.jvm;

import dev.swaprace.internal.model.call.Frame;
import java.net.URL;
import java.security.CodeSource;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tell a project's tests from the code that they test, and both from libraries. */
public final class TestCode {
  /** Where Maven, sbt, Gradle and IntelliJ put them. */
  private static final Pattern PLACE =
      Pattern.compile(
          ".*/(test-classes|(classes/\\w+|resources)/(test|\\w+Test|testFixtures)|out/test/[^/]+)/?|.*-(tests|test-fixtures)\\.jar");

  private static final Pattern PRODUCTION =
      Pattern.compile(".*/(target/classes|classes/\\w+/main)/?");
  private static final Pattern MODULE_JAR = Pattern.compile(".*/(target|build/libs)/[^/]+\\.jar");
  private static final Pattern NAME =
      Pattern.compile("(.*\\.)?(Test[A-Z]\\w*|\\w+(Tests?|TestCase|IT))(\\$.*)?");

  private TestCode() {}

  /**
   * Decide for a class, given the directory or jar that it came from.
   *
   * @param users whether it is the user's own, and not a library's
   */
  public static boolean holds(String name, String location, boolean users) {
    return PLACE.matcher(location).matches()
        || (users && !PRODUCTION.matcher(location).matches() && NAME.matcher(name).matches());
  }

  /** Say whose a class is, given where it came from; null for production code. */
  public static Frame.@Nullable Owner ownerOf(String name, String location) {
    boolean builtHere = isBuiltHere(location);
    return holds(name, location, builtHere && !location.endsWith(".jar"))
        ? Frame.Owner.TEST
        : builtHere ? null : Frame.Owner.LIBRARY;
  }

  /** Say whether the project's own build made a directory or a jar. */
  public static boolean isBuiltHere(String location) {
    return !location.isEmpty()
        && (!location.endsWith(".jar") || MODULE_JAR.matcher(location).matches());
  }

  /** Give the directory or jar that a class came from; or nothing. */
  public static String location(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    URL location = source == null ? null : source.getLocation();
    return location != null && location.getProtocol().equals("file") ? location.getPath() : "";
  }
}
