package dev.swaprace.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.suite.SingleTest;
import dev.swaprace.internal.suite.SuiteOptions;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.internal.targets.runner.JvmProcess;
import dev.swaprace.internal.targets.runner.TestCase;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Race an ordinary Jupiter test. */
public final class RacedTest {
  private static final Pattern INVOCATION = Pattern.compile(":#(\\d+)]");

  private RacedTest() {}

  /** Take its options as {@code name=value}, and fail unless it is green. */
  public static void race(ExtensionContext context, List<String> pairs) {
    Class<?> type = context.getRequiredTestClass();
    String name = type.getName() + "#" + context.getRequiredTestMethod().getName();
    List<String> invocation =
        INVOCATION.matcher(context.getUniqueId()).results().map(number -> number.group(1)).toList();
    Origin origin =
        Origin.of(
                Origin.From.JUNIT,
                type.isMemberClass() && !Modifier.isStatic(type.getModifiers())
                    ? type.getNestHost().getName()
                    : name,
                List.of())
            .with(
                new Origin.Check(
                    invocation.isEmpty() ? "" : "invocation " + String.join(".", invocation),
                    false));
    Examiner examiner = new Examiner(new Settings(context::getConfigurationParameter));
    try (Interruption unused = new Interruption()) {
      Map<String, List<String>> given = options(pairs);
      SuiteOptions own = SuiteOptions.of(given, origin.here());
      ScenarioDefinition definition =
          ScenarioDefinition.of(name, origin, (run, targets, script) -> {}).with(own.search());
      examiner.announce(List.of(definition));
      ScenarioReport report =
          examiner.examine(
              definition,
              (whole, replayed, progress) ->
                  SingleTest.run(
                      new TestCase(
                          context.getUniqueId(),
                          name
                              + invocation.stream()
                                  .map(number -> "[" + number + "]")
                                  .collect(joining()),
                          "",
                          JvmProcess.capture(type.getClassLoader())),
                      ownClasses(type),
                      new SuiteOptions(
                          shared(whole.options()).with(Option.NAME, name),
                          own.include(),
                          own.exclude(),
                          "",
                          false,
                          own.unconfined(),
                          whole.options().has(Option.ACCEPTED)),
                      origin,
                      replayed,
                      progress));
      Execution.conclude(definition, report, examiner.describe(report));
    } catch (UsageException e) {
      throw Execution.refusal(e);
    } finally {
      examiner.publish();
    }
  }

  private static Map<String, List<String>> options(List<String> pairs) {
    List<String> valid =
        Stream.concat(
                Stream.of(Option.values()).filter(RacedTest::applies).map(Option::key),
                Stream.of("include", "exclude", "unconfined"))
            .toList();
    Map<String, List<String>> given = new LinkedHashMap<>();
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      if (!valid.contains(Words.normal(parts[0]))) {
        throw Words.unknown("option of @Raced", parts[0], valid);
      }
      given
          .computeIfAbsent(Words.normal(parts[0]), key -> new ArrayList<>())
          .add(parts.length == 2 ? parts[1] : "true");
    }
    return given;
  }

  private static boolean applies(Option option) {
    return SuiteOptions.SHARED.contains(option)
        && !Set.of(Option.JOBS, Option.SHARD, Option.NAME, Option.OUT).contains(option);
  }

  private static Options shared(Options all) {
    return all.without(
        Stream.of(Option.values()).filter(option -> !applies(option)).toArray(Option[]::new));
  }

  /** Tell the test's class, those above and around it, and their anonymous classes. */
  private static Predicate<String> ownClasses(Class<?> type) {
    Set<String> names = new HashSet<>();
    for (Class<?> around = type; around != null; around = around.getEnclosingClass()) {
      for (Class<?> at = around; at != null; at = at.getSuperclass()) {
        names.add(at.getName());
        Stream.of(at.getInterfaces()).map(Class::getName).forEach(names::add);
      }
    }
    return name -> names.contains(name.replaceFirst("\\$\\d.*", ""));
  }
}
