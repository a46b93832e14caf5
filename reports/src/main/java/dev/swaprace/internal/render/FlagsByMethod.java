package dev.swaprace.internal.render;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** List an audit's flags by method, those of the most exposed and damaging first. */
final class FlagsByMethod {
  private static final int MAX_METHODS = 20;

  private FlagsByMethod() {}

  static Collection<List<Finding>> of(List<Finding> flags) {
    Map<String, List<Finding>> methods = new LinkedHashMap<>();
    flags.forEach(
        flag -> methods.computeIfAbsent(method(flag), method -> new ArrayList<>()).add(flag));
    return methods.values();
  }

  /** Name the method that a flag is in. */
  static String method(Finding flag) {
    Site site = flag.site();
    return site.line()
        .map(FlagsByMethod::name)
        .orElse(site.command() == null ? site.label() : site.command().program());
  }

  private static String name(Frame frame) {
    return (frame.className().isEmpty() ? frame.file() + " " : frame.className() + ".")
        + frame.method().replaceFirst("^lambda\\$(.*)\\$\\d+$", "$1");
  }

  /** Say by which method a test came in, and which test it was; or nothing. */
  static String reach(Finding flag) {
    List<Frame> frames = flag.site().own();
    Optional<Frame> test =
        frames.stream()
            .filter(frame -> frame.owner() == Frame.Owner.TEST)
            .reduce((inner, outer) -> outer.method().startsWith("<") ? inner : outer);
    Optional<String> entry =
        frames.stream()
            .takeWhile(frame -> frame.owner() != Frame.Owner.TEST)
            .filter(frame -> frame.owner() == null && frame.line() > 0)
            .reduce((inner, outer) -> outer)
            .map(FlagsByMethod::name)
            .filter(name -> !name.equals(method(flag)));
    return Stream.concat(
            entry.map(name -> "through " + name).stream(),
            test.map(frame -> "by the test " + name(frame)).stream())
        .collect(joining(", "));
  }

  /** Give the lines for the console, which are printable. */
  static List<String> lines(ScenarioReport scenario, List<Finding> flags, boolean verbose) {
    Collection<List<Finding>> methods = of(flags);
    List<String> lines = new ArrayList<>();
    methods.stream()
        .limit(verbose ? methods.size() : MAX_METHODS)
        .forEach(
            group -> {
              Finding worst = group.get(0);
              lines.add(
                  method(worst) + (reach(worst).isEmpty() ? "" : ", reached " + reach(worst)));
              lines.add("  Attacker needs " + worst.needs());
              group.forEach(flag -> lines.add("  " + FindingText.line(scenario, flag)));
            });
    if (!verbose && methods.size() > MAX_METHODS) {
      lines.add(
          "and "
              + Text.count(methods.size() - MAX_METHODS, "more method")
              + "; --verbose lists them");
    }
    return lines;
  }
}
