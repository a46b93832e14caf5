package dev.swaprace.internal.targets.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.model.Kind;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Read a project's code to learn who asks for something from which paths are built, such as the
 * temp directory or a random number. No call shows that. Code that cannot be read may ask.
 */
final class Askers {
  private static final int MAX_ENTRIES = 20_000;
  private static final int MAX_SOURCE_BYTES = 4 << 20;
  private static final Pattern SOURCE =
      Pattern.compile("(?s).*\\.(py|[cm]?[jt]sx?|go|rs|(ba)?sh|[ch](c|pp|xx)?)");
  private static final Pattern JVM_TEST = Pattern.compile("([^#]+)#([^\\[(]+)");

  private final String here;
  private final Predicate<String> isOthers;
  private final Predicate<String> asks;
  private final Map<List<String>, JvmAskers> onClassPath = new ConcurrentHashMap<>();
  private final Map<String, Boolean> files = new ConcurrentHashMap<>();
  private @Nullable Boolean projectAsks;

  /**
   * Take the project's directory, a test for the paths in it that are not its production code, and
   * one for the text of code that asks.
   */
  Askers(String here, Predicate<String> isOthers, Predicate<String> asks) {
    this.here = here;
    this.isOthers = isOthers;
    this.asks = asks;
  }

  /** Give a test's source file. On the JVM, give the strings and the names that its class uses. */
  String textOf(TestCase test) {
    if (isOnJvm(test)) {
      Matcher named = JVM_TEST.matcher(test.name());
      return named.lookingAt() ? jvm(test).textsOf(named.group(1)) : "";
    }
    String source = test.file().isEmpty() ? null : Fs.smallFile(test.file(), MAX_SOURCE_BYTES);
    return source == null ? "" : source;
  }

  /** Say whether the code on the stack of a call may ask, with the libraries that it uses. */
  boolean areOnStack(TestCase test, Site call) {
    if (isOnJvm(test)) {
      return call.own().stream()
          .anyMatch(
              frame ->
                  frame.language() != null
                      || frame.owner() != null
                      || jvm(test).mayHold(frame.className(), frame.method()));
    }
    return call.frames().stream()
        .filter(frame -> !frame.isStandard())
        .map(ProjectCode::path)
        .anyMatch(this::fileAsks);
  }

  /**
   * Say whether other production code may ask, and hand the test what it has built. Bytecode shows
   * which methods a test uses, so there the rest may ask as they like.
   */
  boolean areElsewhere(TestCase test) {
    if (isOnJvm(test)) {
      Matcher named = JVM_TEST.matcher(test.name());
      return !named.lookingAt()
          || jvm(test).mayHold(named.group(1), named.group(2))
          || jvm(test).mayBeGiven(named.group(1));
    }
    return projectAsks();
  }

  private static boolean isOnJvm(TestCase test) {
    return !test.process().classPath().isEmpty();
  }

  private JvmAskers jvm(TestCase test) {
    return onClassPath.computeIfAbsent(
        test.process().classPath(), places -> new JvmAskers(places, asks));
  }

  private synchronized boolean projectAsks() {
    if (projectAsks == null) {
      projectAsks = anySourceAsks();
    }
    return projectAsks;
  }

  private boolean anySourceAsks() {
    Map<String, Stat> tree =
        Trees.survey(
            here,
            MAX_ENTRIES,
            name -> Paths.leaf(name).equals(".git") || isOthers.test(Paths.join(here, name)));
    return tree.size() > MAX_ENTRIES
        || tree.keySet().stream()
            .filter(SOURCE.asMatchPredicate())
            .filter(name -> requireNonNull(tree.get(name)).kind() == Kind.FILE)
            .anyMatch(name -> fileAsks(Paths.join(here, name)));
  }

  private boolean fileAsks(String path) {
    return files.computeIfAbsent(
        path,
        unused -> {
          String source = Fs.smallFile(path, MAX_SOURCE_BYTES);
          return source == null || asks.test(source);
        });
  }
}
