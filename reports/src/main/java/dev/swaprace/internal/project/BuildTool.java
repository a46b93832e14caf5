package dev.swaprace.internal.project;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.system.text.Paths;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Name the build tool that runs this JVM's tests.
 *
 * @param command what runs those tests again
 * @param directory where to give that command
 */
public record BuildTool(List<String> command, String directory) {
  /** Take Maven where Gradle does not show. */
  public static BuildTool current() {
    String here = System.getProperty("user.dir", ".");
    if (isGradle()) {
      String top = above(here, "settings.gradle", "settings.gradle.kts");
      Matcher task =
          Pattern.compile(".*/tmp/([^/]+)/work")
              .matcher(System.getProperty("org.gradle.internal.worker.tmpdir", ""));
      List<String> command =
          new ArrayList<>(List.of(new File(top, "gradlew").canExecute() ? "./gradlew" : "gradle"));
      if (!top.equals(here)) {
        command.addAll(List.of("-p", Paths.below(here, top)));
      }
      command.add(task.matches() ? task.group(1) : "test");
      return new BuildTool(command, top);
    }
    String top = here;
    while (!top.equals("/") && new File(Paths.parent(top), "pom.xml").isFile()) {
      top = Paths.parent(top);
    }
    return new BuildTool(
        List.of(new File(top, "mvnw").canExecute() ? "./mvnw" : "mvn", "test"), top);
  }

  /**
   * Name what started this JVM. The arguments are left out, since those of a build often hold
   * secrets.
   */
  public static List<String> invocation() {
    String main = System.getProperty("sun.java.command", "").replaceFirst("(?s) .*", "");
    return isGradle() || main.contains("surefire") || main.contains("org.codehaus.plexus")
        ? current().command()
        : main.endsWith(".jar") ? List.of("java", "-jar", main) : List.of("java", main);
  }

  public static boolean isGradle() {
    return System.getProperty("org.gradle.test.worker") != null;
  }

  private static String above(String here, String... names) {
    return Stream.iterate(here, at -> at.length() > 1, Paths::parent)
        .filter(at -> Stream.of(names).anyMatch(name -> new File(at, name).isFile()))
        .findFirst()
        .orElse(here);
  }

  /** Give the directory for the reports of a test JVM. */
  public static Path out(Options options) {
    return options.out(
        (isGradle() ? Stream.of("build", "target") : Stream.of("target", "build"))
                .filter(name -> new File(name).isDirectory())
                .findFirst()
                .map(name -> name + "/")
                .orElse("")
            + Options.USUAL_OUT);
  }

  /** Give the origin of the whole suite. */
  public Origin origin() {
    return new Origin(Origin.From.TEST, "", 0, directory, command);
  }
}
