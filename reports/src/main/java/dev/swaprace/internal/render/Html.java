package dev.swaprace.internal.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.system.text.Text;
import gg.jte.html.HtmlInterceptor;
import gg.jte.html.HtmlTemplateOutput;
import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.StringOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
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

  /** List the harms and audit rules that the filter offers. */
  static Set<String> kinds(Stream<Finding> findings) {
    return findings.map(Phrases::kind).collect(toCollection(TreeSet::new));
  }
}
