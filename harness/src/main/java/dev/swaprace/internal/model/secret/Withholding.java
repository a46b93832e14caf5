package dev.swaprace.internal.model.secret;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options.Variable;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Invocation;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.json.Records;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Take the secrets out of whatever is about to be stored or shown. Doing it again changes nothing.
 */
public final class Withholding {
  private Withholding() {}

  public static Report from(Report report) {
    return from(report, new Given());
  }

  /** Also withhold some further values. */
  public static Report from(Report report, Given more) {
    Given common = new Given().and(more);
    report.madeBy().forEach(invocation -> common.typed(invocation.command()));
    Given all = new Given();
    report.scenarios().forEach(scenario -> all.and(givenTo(scenario)));
    Secrets secrets = new Secrets(all.and(common));
    Texts texts = new Texts(secrets);
    return Records.change(
        report,
        (owner, key, value) -> {
          if (value instanceof ScenarioReport scenario) {
            return from(
                scenario,
                report.scenarios().size() == 1
                    ? secrets
                    : new Secrets(givenTo(scenario).and(common)),
                report.madeBy());
          }
          return value instanceof Invocation made
              ? new Invocation(made.date(), inTyped(made.command(), secrets), made.checkout())
              : texts.of(owner, key, value);
        });
  }

  public static ScenarioReport from(ScenarioReport scenario) {
    return from(scenario, new Secrets(givenTo(scenario)), List.of());
  }

  /** Withhold from any other record, such as a schedule. */
  public static <T extends Record> T from(T record, Secrets secrets) {
    return Records.change(record, new Texts(secrets));
  }

  /**
   * Withhold what only a search knows, such as the values that its scenario's code gave. What a
   * replay needs is left for {@link #from(Report)}, which knows the command line.
   */
  public static ScenarioReport fromResult(ScenarioReport result, Secrets secrets) {
    Origin origin = result.origin();
    return with(
        result,
        secrets,
        origin.runsItsArguments() ? origin.arguments() : arguments(origin, secrets),
        result.options());
  }

  private static Given givenTo(ScenarioReport scenario) {
    Given given = new Given().options(scenario.options()).command(scenario.origin().arguments());
    CleanRun clean = scenario.coverage().clean();
    return clean == null ? given : given.fixture(clean.fixture().stream().map(CleanRun.Item::name));
  }

  private static ScenarioReport from(
      ScenarioReport scenario, Secrets secrets, List<Invocation> invocations) {
    boolean allTyped = scenario.origin().runsItsArguments();
    Map<String, List<String>> options = new LinkedHashMap<>(scenario.options());
    options.replaceAll(
        (key, values) -> {
          if (key.equals(Option.ENV.key())) {
            return values.stream()
                .map(
                    pair ->
                        variable(
                            pair,
                            allTyped
                                || TypedOptions.has(
                                    invocations, (option, value) -> value.equals(pair))))
                .toList();
          }
          if (key.equals(Option.STDIN_TEXT.key())) {
            boolean typed =
                allTyped || TypedOptions.has(invocations, (option, value) -> option != Option.ENV);
            return values.stream().map(text -> input(text, typed)).toList();
          }
          return values.stream()
              .flatMap(value -> secrets.inCommand(List.of(value)).stream())
              .toList();
        });
    return with(scenario, secrets, arguments(scenario.origin(), secrets), options);
  }

  private static ScenarioReport with(
      ScenarioReport scenario,
      Secrets secrets,
      List<String> arguments,
      Map<String, List<String>> options) {
    Texts texts = new Texts(secrets);
    return Records.change(
        scenario,
        (owner, key, value) -> {
          if (owner == Origin.class && !key.equals("check")) {
            return key.equals("arguments") ? arguments : value;
          }
          return key.equals("options") ? options : texts.of(owner, key, value);
        });
  }

  /** A server's request is among the arguments, and is input too. */
  private static List<String> arguments(Origin origin, Secrets secrets) {
    return origin.runsItsArguments()
        ? secrets.inCommand(origin.arguments())
        : Mask.plain(
            secrets.inCommand(
                origin.arguments().stream()
                    .map(word -> secrets.isInput(word) ? input(word, false) : word)
                    .toList()));
  }

  private static List<String> inTyped(List<String> command, Secrets secrets) {
    return Mask.plain(
        secrets.inCommand(
            TypedOptions.change(
                command,
                (option, value) ->
                    switch (option) {
                      case ENV -> variable(value, false);
                      case STDIN_TEXT -> value.isEmpty() ? value : Mask.PLAIN;
                      default -> value;
                    })));
  }

  /** Take whether it came from the command line. If not, a replay finds it in the scenario. */
  private static String variable(String pair, boolean typed) {
    if (pair.indexOf('=') <= 0) {
      return Mask.PLAIN;
    }
    Variable variable = Variable.parse(pair);
    String name = variable.name();
    if (Mask.ANY.matcher(variable.value()).matches()
        || (Scope.saysNothing(variable.value())
            && (variable.value().isEmpty() || !SecretNames.isSecret(name)))) {
      return pair;
    }
    String inherited = System.getenv(name);
    boolean overrides =
        inherited == null ? Scope.isAmbient(name) : !inherited.equals(variable.value());
    return name + "=" + Mask.of(!typed ? null : overrides ? Mask.OPTION : Secrets.label(name));
  }

  private static String input(String text, boolean typed) {
    return text.isEmpty() || text.startsWith(Mask.START)
        ? text
        : Mask.of(typed ? Mask.INPUT : null) + " " + Outline.of(text);
  }
}
