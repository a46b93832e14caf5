package dev.swaprace.internal.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Reach;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

class ReportFilesTest {
  private static final String SHOWN = Text.printable(Samples.HOSTILE);
  private static final List<String> NAMES =
      List.of("report.json", "report.html", "report.sarif", "junit.xml", "report.md");

  @TempDir Path directory;

  private String written(Report report, String name) throws IOException {
    return Files.readString(
        ReportFiles.write(report, directory.resolve("out")).resolveSibling(name));
  }

  private static Document markdown(String text) {
    var tables = List.of(TablesExtension.create());
    return Jsoup.parse(
        HtmlRenderer.builder()
            .extensions(tables)
            .build()
            .render(Parser.builder().extensions(tables).build().parse(text)));
  }

  private Element junit(Report report) throws Exception {
    byte[] xml = written(report, "junit.xml").getBytes(UTF_8);
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new ByteArrayInputStream(xml))
        .getDocumentElement();
  }

  @Test
  void anUnusableDirectoryIsRefusedBeforeAnyWork() throws IOException {
    Path file = Files.createFile(directory.resolve("file"));
    assertThatThrownBy(() -> ReportFiles.prepare(file))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("a file is in the way", "Name another output directory");
  }

  @Test
  void aFailedWriteLeavesNoDraft() throws IOException {
    Files.createDirectories(directory.resolve("report.json/taken"));
    assertThatThrownBy(() -> AtomicFile.write(directory.resolve("report.json"), "text"))
        .isInstanceOf(IOException.class);
    assertThat(directory.toFile().list()).containsExactly("report.json");
  }

  @Test
  void noFormatHoldsAControlCharacterOrInvalidUtf8() throws IOException {
    for (String name : NAMES) {
      assertThat(written(Samples.hostile(), name))
          .as(name)
          .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]");
    }
  }

  @Test
  void hostileNamesStayTextInThePage() throws IOException {
    Document page = Jsoup.parse(written(Samples.hostile(), "report.html"));
    assertThat(page.select("script")).hasSize(1);
    assertThat(page.select("img, [onerror]")).isEmpty();
    assertThat(page.select("#grid tbody th").text()).isEqualTo(SHOWN);
  }

  @Test
  void hostileNamesStayTextInMarkdown() throws IOException {
    Document page = markdown(written(Samples.hostile(), "report.md"));
    assertThat(page.select("script, img, a, em, h1")).isEmpty();
    assertThat(page.select("td").eachText()).containsExactly(SHOWN, "✕ RED (1)");
    assertThat(page.select("pre")).hasSize(2);
  }

  @Test
  void hostileNamesStayTextInAComparison() throws IOException {
    Comparison comparison = Comparison.of(Samples.hostile(), Samples.hostile());
    Path page = ComparisonFiles.write(comparison, directory);
    assertThat(Jsoup.parse(page).select("main script, img")).isEmpty();
    Document markdown = markdown(Files.readString(directory.resolve("comparison.md")));
    assertThat(markdown.select("script, img, a, em, h1")).isEmpty();
    assertThat(markdown.select("td").eachText()).anyMatch(cell -> cell.endsWith(" at " + SHOWN));
    assertThat(ComparisonFiles.console(comparison, page)).matches("[ -~\\n]*");
  }

  @Test
  void hostileNamesStayTextInJunitXml() throws Exception {
    Element suite = junit(Samples.hostile());
    assertThat(suite.getElementsByTagName("script").getLength()).isZero();
    assertThat(((Element) suite.getElementsByTagName("testcase").item(0)).getAttribute("name"))
        .isEqualTo(SHOWN + " [" + SHOWN + "]");
  }

  @Test
  void inconclusiveIsAnErrorInJunitXml() throws Exception {
    ScenarioReport open = Samples.scenario("open").with(List.of(), List.of("The budget ended."));
    Element suite =
        junit(
            Samples.report(
                Samples.scenario("green"), Samples.scenario("red", Samples.error("c")), open));
    assertThat(Stream.of("tests", "failures", "errors", "skipped").map(suite::getAttribute))
        .containsExactly("3", "1", "1", "0");
    assertThat(junit(Samples.report()).getAttribute("errors")).isEqualTo("1");
  }

  @Test
  void markdownOfAThousandFindingsFitsAComment() throws IOException {
    assertThat(
            written(
                Samples.report(
                    IntStream.range(0, 1000)
                        .mapToObj(n -> Samples.scenario("s" + n, Samples.error("c" + n)))
                        .toArray(ScenarioReport[]::new)),
                "report.md"))
        .hasSizeLessThan(65_536)
        .endsWith("See the HTML report.\n");
  }

  @Test
  void theMapTellsSafeFromHarmfulFromNotTried() throws IOException {
    Document page = Jsoup.parse(written(Samples.report(Samples.scenario("s")), "report.html"));
    assertThat(page.select(".map td").eachAttr("class"))
        .containsExactly("safe", "safe", "harmful", "not-tried");
  }

  @Test
  void oneShardCallsNoCellSafe() throws IOException {
    Coverage shard = Samples.coverage(Coverage.Mode.SEARCH, Reach.ROOT, 1, 2, "a");
    Document page =
        Jsoup.parse(
            written(Samples.report(Samples.scenario("s", shard, List.of())), "report.html"));
    assertThat(page.select(".map td").eachAttr("class")).contains("harmful").doesNotContain("safe");
  }

  @Test
  void aWideMapKeepsItsHarmfulEntries() {
    List<Coverage.Cell> cells =
        IntStream.range(0, 400)
            .mapToObj(n -> new Coverage.Cell(new EntryName("f" + n), 1, 1, n == 399 ? 1 : 0, 0, 0))
            .toList();
    Coverage.Row row = new Coverage.Row("open", "f", "", cells);
    RaceMap map = new RaceMap(Samples.mapped(List.of(row)));
    assertThat(map.headings())
        .hasSize(RaceMap.MAX_COLUMNS + 1)
        .startsWith("f399")
        .endsWith("384 more, at worst");
    assertThat(map.spots(row))
        .map(RaceMap.Spot::state)
        .startsWith(RaceMap.State.HARMFUL)
        .endsWith(RaceMap.State.SAFE);
  }

  @Test
  void aWindowRunsFromTheLastSafeCallToTheLastHarmfulOne() {
    List<Coverage.Row> rows = new ArrayList<>();
    for (String call :
        List.of(
            "start:safe",
            "lstat:safe",
            "open:harm",
            "stat:untried",
            "unlink:harm",
            "rmdir:safe",
            "mkdir:harm")) {
      int ran = call.endsWith("untried") ? 0 : 1;
      rows.add(
          new Coverage.Row(
              call.replaceFirst(":.*", ""),
              "old",
              "a.py:" + rows.size(),
              List.of(
                  new Coverage.Cell(
                      new EntryName("old"), ran, ran, call.endsWith("harm") ? 1 : 0, 0, 0))));
    }
    assertThat(new RaceMap(Samples.mapped(rows)).windows())
        .map(RaceMap::when)
        .containsExactly(
            "from just after lstat old (a.py:1) until unlink old (a.py:4)",
            "from just after rmdir old (a.py:5) until mkdir old (a.py:6)");
  }

  @Test
  void versionsThatShareAnIdHaveALinkEach() throws IOException {
    Report report =
        Samples.report(
            Samples.on("one", Samples.scenario("s", Samples.error("c"))),
            Samples.on("two", Samples.scenario("s", Samples.error("c"))));
    Document page = Jsoup.parse(written(report, "report.html"));
    assertThat(page.select("[id]").eachAttr("id")).doesNotHaveDuplicates();
    assertThat(page.select("#s1 a[href^=#]"))
        .hasSize(3)
        .allMatch(link -> page.select("#s1 " + link.attr("href")).size() == 1);
  }

  @Test
  void anAuditAndALoneShardAreNowhereHeadedGreen() throws IOException {
    Map<String, Coverage> runs =
        Map.of(
            "AUDIT ONLY",
            Samples.coverage(Coverage.Mode.AUDIT, Reach.ROOT, 1, 1, "a"),
            "SHARD 2 OF 3 ONLY",
            Samples.coverage(Coverage.Mode.SEARCH, Reach.ROOT, 2, 3, "a"));
    for (var run : runs.entrySet()) {
      Report report = Samples.report(Samples.scenario("s", run.getValue(), List.of()));
      Document page = Jsoup.parse(written(report, "report.html"));
      assertThat(
              List.of(
                  page.title() + page.text(),
                  written(report, "report.md"),
                  Console.render(report, Samples.JSON)))
          .allSatisfy(
              text ->
                  assertThat(text)
                      .contains(run.getKey(), "with \"swaprace ")
                      .doesNotContain("GREEN"));
      assertThat(written(report, "report.json")).contains("\"verdict\": \"green\"");
    }
  }

  @Test
  void eachTestCaseOfTheJunitFileHasATime() {
    for (Report report : List.of(Samples.report(Samples.scenario("s")), Samples.report())) {
      assertThat(new JunitXml().render(report, Samples.JSON))
          .containsPattern("<testcase [^>]*time=\"\\d");
    }
  }
}
