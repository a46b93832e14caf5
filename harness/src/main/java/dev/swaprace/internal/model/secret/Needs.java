package dev.swaprace.internal.model.secret;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Say what a replay must be given, since its report withholds it. */
public final class Needs {
  private Needs() {}

  /**
   * Word it for a finding, or give nothing. What a scenario's own file or code holds is left out.
   */
  public static String of(ScenarioReport scenario, Finding finding) {
    List<String> texts = new ArrayList<>(scenario.origin().arguments());
    scenario
        .options()
        .forEach(
            (key, values) -> {
              if (scenario.origin().runsItsArguments()
                  || key.equals(Option.ENV.key())
                  || key.equals(Option.STDIN_TEXT.key())) {
                texts.addAll(values);
              }
            });
    if (scenario.origin().runsItsArguments()) {
      texts.add(finding.example().schedule().label());
    }
    Set<String> variables = new LinkedHashSet<>();
    Set<String> steps = new LinkedHashSet<>();
    for (String text : texts) {
      for (String label : Mask.labels(text)) {
        if (label.startsWith("$")) {
          variables.add(label.substring(1));
        } else if (label.equals(Mask.OPTION)) {
          steps.add("add --env " + text.substring(0, text.indexOf('=') + 1) + "VALUE");
        } else if (label.startsWith(Mask.INPUT)) {
          steps.add("pipe in the same input");
        }
      }
    }
    return Stream.concat(
            variables.isEmpty() ? Stream.empty() : Stream.of("set " + String.join(", ", variables)),
            steps.stream())
        .collect(joining("; "));
  }

  /** Say what is lacking for a mask in some text, and how to give it. */
  public static String lack(String label, String text) {
    String where = Text.shortened(Mask.plain(text), 80);
    if (label.startsWith(Mask.INPUT)) {
      return "the target's input (pipe it in, or give --stdin FILE or --stdin-text TEXT)";
    }
    return "the value in "
        + where
        + (label.startsWith("$") ? " (set " + label.substring(1) + ")" : " (run the search again)");
  }

  /** Refuse a replay that lacks some things. */
  public static UsageException refusal(Collection<String> lacks) {
    return new UsageException(
        "The report withholds secrets, and the replay lacks "
            + String.join("; and ", lacks)
            + ". A variable can be set in the environment, or with --env NAME=VALUE.");
  }
}
