package dev.swaprace.internal.cli;

import dev.swaprace.internal.intercept.jvm.ProjectFrames;
import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.project.SourceTree;
import dev.swaprace.internal.system.text.Paths;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Know the calls that a Java build, its test frameworks and its tests make for themselves. A stack
 * that is read from outside does not say where its classes came from, so this goes by whether the
 * project has their source.
 */
final class BuildCalls implements Predicate<Site> {
  private static final Pattern TOOL = Pattern.compile("mvn[wd]?|gradlew?|ant|sbt");
  private static final Pattern TOOLS_CLASS =
      Pattern.compile(
          "org\\.(apache\\.maven\\.(cli|lifecycle)|codehaus\\.plexus\\.classworlds|gradle)\\..*");
  private static final Pattern AMONG_TESTS = Pattern.compile("(^|/)src/\\w*[tT]est\\w*/");

  private final boolean isBuild;
  private final SourceTree sources;

  BuildCalls(Launch command) {
    isBuild = TOOL.matcher(Paths.leaf(command.arguments().get(0))).matches();
    sources = new SourceTree(command.directory());
  }

  @Override
  public boolean test(Site site) {
    List<String> classes =
        site.frames().stream().map(Frame::className).filter(name -> !name.isEmpty()).toList();
    boolean underTool =
        classes.stream()
            .anyMatch(name -> ProjectFrames.runsTests(name) || TOOLS_CLASS.matcher(name).matches());
    // A JVM that is starting has no frame of Java yet.
    boolean ofJvm =
        !classes.isEmpty() || (site.command() != null && site.command().program().equals("java"));
    return ofJvm
        && (isBuild || underTool)
        && sources.of(site).filter(place -> !AMONG_TESTS.matcher(place.path()).find()).isEmpty();
  }
}
