package dev.swaprace.internal.render;

import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Render JUnit XML, a test case for each scenario. Inconclusive is an error, never a skip. */
final class JunitXml implements Format {
  @Override
  public String fileName() {
    return "junit.xml";
  }

  @Override
  public String render(Report report, Path reportJson) {
    StringBuilder cases = new StringBuilder();
    List<Verdict> verdicts = new ArrayList<>();
    for (ScenarioReport scenario : report.scenarios()) {
      String message =
          scenario.verdict() == Verdict.RED
              ? Phrases.tally(List.of(scenario))
              : String.join(" ", SuiteWords.reasons(scenario));
      cases.append(
          testCase(
              scenario.label(),
              scenario.verdict(),
              message,
              Console.render(scenario, reportJson, false)));
      verdicts.add(scenario.verdict());
    }
    if (report.scenarios().isEmpty() || !report.reasons().isEmpty()) {
      String message =
          report.reasons().isEmpty() ? Phrases.summary(report) : String.join(" ", report.reasons());
      cases.append(
          testCase("the whole run", Verdict.INCONCLUSIVE, message, Text.printable(message)));
      verdicts.add(Verdict.INCONCLUSIVE);
    }
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"swaprace\" tests=\""
        + verdicts.size()
        + "\" failures=\""
        + Collections.frequency(verdicts, Verdict.RED)
        + "\" errors=\""
        + Collections.frequency(verdicts, Verdict.INCONCLUSIVE)
        + "\" skipped=\"0\">\n"
        + properties(report)
        + cases
        + "</testsuite>\n";
  }

  private static String properties(Report report) {
    StringBuilder out = new StringBuilder("  <properties>\n");
    RunWords.facts(report)
        .forEach(
            (fact, values) ->
                out.append("    <property name=\"")
                    .append(fact.toLowerCase(Locale.ROOT))
                    .append("\" value=\"")
                    .append(escape(Text.printable(String.join("; ", values))))
                    .append("\"/>\n"));
    return out + "  </properties>\n";
  }

  private static String testCase(
      String name, Verdict verdict, String message, String printableBody) {
    String element =
        switch (verdict) {
          case GREEN -> "system-out";
          case RED -> "failure";
          case INCONCLUSIVE -> "error";
        };
    String attributes =
        verdict == Verdict.GREEN
            ? ""
            : " type=\""
                + Words.of(verdict)
                + "\" message=\""
                + escape(Text.printable(message))
                + "\"";
    // Surefire's schema demands a time. A report has none.
    return "  <testcase classname=\"swaprace\" time=\"0\" name=\""
        + escape(Text.printable(name))
        + "\">\n    <"
        + element
        + attributes
        + ">"
        + escape(printableBody)
        + "</"
        + element
        + ">\n  </testcase>\n";
  }

  private static String escape(String printable) {
    return printable
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
