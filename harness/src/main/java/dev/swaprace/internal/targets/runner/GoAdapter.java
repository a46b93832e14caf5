package dev.swaprace.internal.targets.runner;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.TestUnderWay;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Stand for {@code go test}. A test runs again in a copy of the program that go built for it. */
final class GoAdapter implements Adapter {
  private static final String FLAGS = "GOFLAGS";
  private static final Pattern ID =
      Pattern.compile("((?:Test|Fuzz|Example)[^\\s:]*)(?: \\(.*\\))?");
  private static final Pattern FLAG = Pattern.compile("(?s)--?test\\.(\\w+)(?:=(.*))?");

  /** The others choose tests, repeat them or write files. */
  private static final Set<String> KEPT = Set.of("short", "skip", "paniconexit0", "timeout");

  private static final Set<String> WITHOUT_VALUE =
      Set.of("short", "paniconexit0", "v", "failfast", "fullpath", "benchmem", "artifacts");

  @Override
  public String name() {
    return "go";
  }

  @Override
  public Language language() {
    return Language.GO;
  }

  /** The variable replaces what {@code go env -w} has stored, so it must hold that too. */
  @Override
  public Map<String, String> prepared(Map<String, String> environment) {
    String settings =
        environment.getOrDefault(
            "GOENV",
            environment.getOrDefault("XDG_CONFIG_HOME", environment.get("HOME") + "/.config")
                + "/go/env");
    Map<String, String> changed = new LinkedHashMap<>(environment);
    Fs.text(settings)
        .lines()
        .filter(line -> line.startsWith(FLAGS + "="))
        .forEach(
            line -> Addition.value(FLAGS, line.substring(FLAGS.length() + 1)).applyTo(changed));
    return changed;
  }

  /** With a count, go takes no result from its cache. */
  @Override
  public List<Addition> additions(String plugIns) {
    return List.of(new Addition(FLAGS, "-count=1", " ", true));
  }

  @Override
  public Launch narrowed(Launch command, String id) {
    Matcher test = ID.matcher(id);
    Map<String, String> environment = new LinkedHashMap<>(command.environment());
    if (test.matches()) {
      new Addition(FLAGS, "-run=^" + test.group(1) + "$", " ", false).applyTo(environment);
    }
    return command.with(environment);
  }

  /** A subtest belongs to its parent, since it may need the subtests before it. */
  @Override
  public Optional<String> idOf(TestUnderWay test, TestProcess process, String project) {
    String directory = process.directory();
    String place = directory.equals(project) ? "" : " (" + Paths.relative(project, directory) + ")";
    return Optional.of(test.name().split("/", 2)[0] + place)
        .filter(id -> test.language() == Language.GO);
  }

  @Override
  public boolean runsTests(Frame frame) {
    return frame.language() == Language.GO
        && frame.isStandard()
        && frame.method().startsWith("testing.");
  }

  /** {@code t.TempDir} gives out numbered directories, in one with a random name. */
  @Override
  public boolean holdsTestDirectories(String directory, Site maker) {
    return !directory.contains("/")
        && maker.frames().stream().anyMatch(frame -> frame.method().startsWith("testing."));
  }

  @Override
  public TestRunner runner(Binaries binaries, boolean likeItsSuite) {
    return new FreshRunner(binaries, GoAdapter::alone);
  }

  /** On one processor, goroutines and parallel subtests take their turns in the same order. */
  static List<String> alone(TestCase test) {
    List<String> words = new ArrayList<>();
    String chosen = "";
    Iterator<String> given = test.process().command().listIterator(1);
    while (given.hasNext()) {
      String word = given.next();
      Matcher flag = FLAG.matcher(word);
      if (!flag.matches()) {
        words.add(word);
        continue;
      }
      String name = flag.group(1);
      String value = flag.group(2);
      if (value == null) {
        value = WITHOUT_VALUE.contains(name) || !given.hasNext() ? "true" : given.next();
      }
      chosen = name.equals("run") ? value : chosen;
      if (KEPT.contains(name)) {
        words.add(0, "-test." + name + "=" + value);
      }
    }
    String function = test.id().split(" ", 2)[0];
    words.addAll(
        0,
        List.of(
            test.process().command().get(0),
            "-test.run=" + pattern(function, chosen),
            "-test.cpu=1",
            "-test.parallel=1"));
    return words;
  }

  /** Match one test, and of its subtests only those that the user's own pattern has chosen. */
  private static String pattern(String function, String chosen) {
    List<String> subtests = new ArrayList<>();
    for (String alternative : split(chosen, '|', 0)) {
      List<String> levels = split(alternative, '/', 2);
      if (mayMatch(levels.get(0), function)) {
        subtests.add(levels.size() > 1 ? "/" + levels.get(1) : "");
      }
    }
    return (subtests.isEmpty() ? List.of("") : subtests)
        .stream().map(rest -> "^" + function + "$" + rest).collect(joining("|"));
  }

  private static boolean mayMatch(String pattern, String function) {
    try {
      return Pattern.compile(pattern).matcher(function).find();
    } catch (PatternSyntaxException onlyGos) {
      return true;
    }
  }

  /** Split where no bracket is open, into so many parts at most, or with 0 into any number. */
  private static List<String> split(String pattern, char separator, int most) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int open = 0;
    int at = 0;
    while (at < pattern.length()) {
      char letter = pattern.charAt(at);
      open += "([".indexOf(letter) >= 0 ? 1 : ")]".indexOf(letter) >= 0 ? -1 : 0;
      if (letter == separator && open == 0 && parts.size() + 1 != most) {
        parts.add(pattern.substring(start, at));
        start = at + 1;
      }
      at += letter == '\\' ? 2 : 1;
    }
    parts.add(pattern.substring(start));
    return parts;
  }
}
