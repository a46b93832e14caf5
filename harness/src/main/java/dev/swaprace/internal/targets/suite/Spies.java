package dev.swaprace.internal.targets.suite;

import static java.util.Map.entry;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.report.LineKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * See through the wrappers that tests put round a function, to count its calls or to check its
 * arguments. What such a spy passes on is the work of the production code that has called it. The
 * spy's other calls, and those of a callback or a fake, stay the test's.
 */
final class Spies {
  /** The functions of Python and Node that make each operation, if they go by another name. */
  private static final Map<String, String> FUNCTIONS =
      Map.ofEntries(
          entry(
              "open",
              "open(dir)?|(scan|list|read)dir|(read|write|append|copy)File|create(Read|Write)Stream"),
          entry("stat", "l?stat|exists"),
          entry("access", "access|exists"),
          entry("unlink", "unlink|remove|rm"),
          entry("rmdir", "rmdir|removedirs|rm"),
          entry("mkdir", "mkdir|makedirs|mkdtemp"),
          entry("rename", "renames?|replace"),
          entry("chmod", "l?chmod"),
          entry("chown", "l?chown"),
          entry("utimes", "l?utimes?"));

  /** These make calls of all kinds, and a spy that is entered twice hides their frames. */
  private static final String OF_MANY_CALLS = "\\bshutil\\.\\w+\\(";

  /** A spy may make these for itself, to check its arguments. */
  private static final Set<String> LOOKS = Set.of("stat", "access", "readlink");

  private final LineKeys sources = new LineKeys();

  private final Set<String> files = ConcurrentHashMap.newKeySet();
  private final Set<String> linesThatPassOn = ConcurrentHashMap.newKeySet();
  private final Set<String> spiedLines = ConcurrentHashMap.newKeySet();

  /** Leave them out of a stack whose frames have their owners, given the call's operation. */
  List<Frame> without(List<Frame> stack, String operation) {
    int outermost =
        IntStream.range(0, stack.size()).filter(at -> isProduction(stack.get(at))).max().orElse(0);
    List<Frame> kept = new ArrayList<>();
    for (int start = 0, end; start < stack.size(); start = end) {
      end = start + 1;
      boolean isInside = start < outermost && isTests(stack.get(start));
      while (isInside && isTests(stack.get(end))) {
        end++;
      }
      Frame callee = kept.isEmpty() ? null : kept.get(kept.size() - 1);
      if (!isInside
          || !passesOn(stack.get(end - 1), callee, stack.subList(end, stack.size()), operation)) {
        kept.addAll(stack.subList(start, end));
      } else {
        remember(stack.subList(start, end), stack.subList(end, stack.size()));
      }
    }
    return kept;
  }

  private void remember(List<Frame> spy, List<Frame> callers) {
    spy.forEach(frame -> files.add(frame.file()));
    spy.forEach(frame -> linesThatPassOn.add(frame.label()));
    callers.stream()
        .filter(Spies::isProduction)
        .limit(1)
        .forEach(caller -> spiedLines.add(caller.label()));
  }

  /**
   * Say whether a failure is a spy's own objection to a call, and not that call's result.
   *
   * @param places each file and line that it came through, innermost first
   * @param production the names of production code's files
   */
  boolean haveObjected(List<String> places, Set<String> production) {
    Predicate<String> inProduction = place -> production.contains(fileOf(place));
    return places.stream()
            .takeWhile(inProduction.negate())
            .filter(place -> files.contains(fileOf(place)))
            .limit(1)
            .anyMatch(place -> !linesThatPassOn.contains(place))
        && places.stream().filter(inProduction).limit(1).anyMatch(spiedLines::contains);
  }

  private static String fileOf(String place) {
    return place.substring(0, place.lastIndexOf(':'));
  }

  /** Say whether a test's function has called the very function that its callers have asked for. */
  private boolean passesOn(
      Frame wrapper, @Nullable Frame callee, List<Frame> callers, String operation) {
    String called = callee == null ? "" : nameOf(callee);
    boolean wrapsProduction = callee != null && isProduction(callee);
    if (wrapsProduction && nameOf(wrapper).equals(called)) {
      return true;
    }
    String names =
        wrapsProduction
            ? Pattern.quote(called)
            : FUNCTIONS.getOrDefault(operation, Pattern.quote(operation))
                + (called.isEmpty() ? "" : "|" + Pattern.quote(called));
    // A method that has the name by which it was called is a fake's, unless a module was asked.
    Pattern call =
        Pattern.compile(
            "((?<![\\w.])|\\b(os|io|shutil|fs|fsp|promises)\\.|\\.(?!"
                + Pattern.quote(nameOf(wrapper))
                + "\\())("
                + names
                + ")(Sync)?\\("
                + (LOOKS.contains(operation) ? "" : "|" + OF_MANY_CALLS));
    for (Frame caller : callers) {
      if (!isTests(caller) && call.matcher(textOf(caller)).find()) {
        return true;
      }
      if (isProduction(caller)) {
        break;
      }
    }
    return false;
  }

  private static boolean isProduction(Frame frame) {
    return frame.owner() == null;
  }

  private static boolean isTests(Frame frame) {
    return frame.owner() == Frame.Owner.TEST;
  }

  private static String nameOf(Frame frame) {
    return frame.function().replaceFirst(".*\\.", "");
  }

  private String textOf(Frame frame) {
    List<String> lines = frame.path() == null ? List.of() : sources.linesOf(frame.path());
    return frame.line() > 0 && frame.line() <= lines.size() ? lines.get(frame.line() - 1) : "";
  }
}
