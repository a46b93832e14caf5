package dev.swaprace.internal.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import gg.jte.html.HtmlInterceptor;
import gg.jte.html.HtmlTemplateOutput;
import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.StringOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Render self-contained pages from the templates in {@code src/main/jte}. */
final class Html implements Format {
  @SuppressWarnings("NullAway") // Templates take null for no interceptor of form tags.
  private static final HtmlInterceptor NO_FORMS = null;

  @Override
  public String fileName() {
    return "report.html";
  }

  @Override
  public String render(Report report, Path reportJson) {
    return page(out -> JtereportGenerated.render(out, NO_FORMS, report, reportJson));
  }

  static String render(Comparison comparison) {
    return page(out -> JtecomparisonGenerated.render(out, NO_FORMS, comparison));
  }

  // The generated classes are called directly: jte's engine would look for them in the thread's
  // context class loader, which in the agent is the host's.
  private static String page(Consumer<HtmlTemplateOutput> template) {
    StringOutput page = new StringOutput();
    template.accept(
        new OwaspHtmlTemplateOutput(page) {
          // Every ${} passes through here, so that no template can forget it.
          @Override
          public void writeUserContent(@Nullable String value) {
            super.writeUserContent(value == null ? null : Text.printable(value));
          }
        });
    return page.toString();
  }

  static String resource(String name) {
    try (InputStream in = Html.class.getResourceAsStream(name)) {
      return new String(requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Give a sign that tells a verdict or a status apart without its colour. */
  static String sign(String word) {
    return switch (word) {
      case "GREEN", "FIXED" -> "✓";
      case "RED", "STILL OPEN", "NEW" -> "✕";
      case "WARNING", "AUDIT" -> "!";
      case "ACCEPTED" -> "=";
      default -> "?";
    };
  }

  /** List the harms and audit rules that the filter offers. */
  static Set<String> kinds(Report report) {
    Set<String> kinds = new TreeSet<>();
    for (ScenarioReport scenario : report.scenarios()) {
      for (Finding finding : scenario.findings()) {
        kinds.add(Phrases.kind(finding));
      }
    }
    return kinds;
  }

  /** Say what no scenario of this kind can show, and what this one's options left out. */
  static List<String> limits(ScenarioReport scenario) {
    Coverage coverage = scenario.coverage();
    List<String> limits = new ArrayList<>(scenario.reasons());
    if (coverage.mode() == Coverage.Mode.AUDIT) {
      limits.add("No call was attacked.");
      return limits;
    }
    limits.add(
        switch (coverage.reach()) {
          case STICKY -> "An attacker who can change entries that it did not create.";
          case CONTENTS -> "An attacker who can replace the root, or a directory above it.";
          case ROOT -> "An attacker who can replace a directory above the root.";
          case ANCESTORS -> "An attacker who can change anything outside the sandbox.";
        });
    limits.add(
        coverage.mode() == Coverage.Mode.SEARCH
            ? (coverage.depth() == 1
                    ? "Schedules of several moves"
                    : "Schedules that no trace called for")
                + ", and moves other than "
                + String.join(", ", coverage.moves())
                + "."
            : "Every schedule but the " + scenario.schedules() + " that ran.");
    if (coverage.suite() != null) {
      limits.add("The sites that are listed as not raced, and code that no test reaches.");
      limits.add(
          "A check and a use that a test makes by two calls of production code. The use counts as"
              + " following a planted link.");
    }
    if (coverage.represented() > 0) {
      limits.add(
          Text.count(coverage.represented(), "schedule")
              + " on calls that are like those that were attacked. --exhaustive runs them.");
    }
    if (!coverage.trusted().isEmpty()) {
      limits.add("Moves on the trusted entries: " + String.join(", ", coverage.trusted()) + ".");
    }
    return limits;
  }
}
