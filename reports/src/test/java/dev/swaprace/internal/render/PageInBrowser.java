package dev.swaprace.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.json.Records;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Use the pages as a reviewer would, in whichever browser a subclass starts. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class PageInBrowser<B extends Browser> {
  private static final String VISIBLE = count(".finding");

  /** Lists what reaches past the screen's edge, but for the map, which scrolls. */
  private static final String CUT =
      "all('body *').filter(e => !e.closest('.map table, option') && e.checkVisibility() &&"
          + " e.getBoundingClientRect().right > innerWidth + 1).map(e => e.outerHTML.slice(0,"
          + " 80)).join()";

  @TempDir Path out;
  B browser;

  abstract B start(Path profile) throws IOException;

  @BeforeAll
  void attach(@TempDir Path profile) throws IOException {
    browser = start(profile);
    browser.attach();
  }

  @AfterEach
  void thePageMadeNoErrorAndNoRequest() {
    assertThat(browser.surprises()).isEmpty();
  }

  @AfterAll
  void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  private static String count(String selector) {
    return "all('" + selector + "').filter(e => e.checkVisibility()).length";
  }

  String open(Report report) {
    String address =
        ReportFiles.write(report, out).resolveSibling("report.html").toUri().toString();
    browser.resize(1100);
    browser.open(address);
    return address;
  }

  private void choose(String id, String value) {
    browser.evaluate(
        "byId('%s').value = '%s'; byId('%s').dispatchEvent(new Event('input', {bubbles: true}))"
            .formatted(id, value, id));
  }

  private void click(String selector) {
    browser.evaluate("document.querySelector('" + selector + "').click()");
  }

  private void awaitMarked(Finding finding) {
    browser.await(
        "(e => [e.id, e.open, e.checkVisibility(), getComputedStyle(e).outlineStyle,"
            + " e.getBoundingClientRect().top < innerHeight, e.getBoundingClientRect().top >="
            + " byId('filters').getBoundingClientRect().bottom].join())(document.querySelector(':target'))",
        "f" + finding.id() + ",true,true,solid,true,true");
  }

  private static Report mixed() {
    return Samples.report(
        Samples.scenario(
            "evict", Samples.error("a"), Samples.finding("w", Harm.HANG, Severity.WARNING, "old")),
        Samples.scenario("save"),
        Samples.scenario("load", Samples.finding("x", Harm.HANG, Severity.WARNING, "old")));
  }

  @Test
  void filtersNarrowAThousandFindings() {
    open(Samples.thousandFindings());
    assertThat(browser.evaluate(VISIBLE)).isEqualTo("1000");
    choose("status", "WARNING");
    assertThat(browser.evaluate(VISIBLE)).isEqualTo("500");
    choose("kind", "delete");
    assertThat(browser.evaluate(VISIBLE)).isEqualTo("0");
    choose("status", "");
    choose("text", "DIR-998");
    assertThat(browser.evaluate(VISIBLE)).isEqualTo("1");
    assertThat(browser.evaluate("byId('shown').textContent")).isEqualTo("1 of 1000 shown");
    click("#clear");
    assertThat(browser.evaluate(VISIBLE + " + chosen().join('')")).isEqualTo("1000");
  }

  @Test
  void filtersComeFirstAndNarrowTheTable() {
    open(mixed());
    String rows =
        "all('#grid tbody th').filter(e => e.checkVisibility()).map(e => e.textContent).join()";
    assertThat(browser.evaluate("byId('filters').offsetTop < byId('grid').offsetTop"))
        .isEqualTo("true");
    choose("status", "WARNING");
    assertThat(browser.evaluate(rows)).isEqualTo("evict,load");
    choose("status", "GREEN");
    assertThat(browser.evaluate(rows)).isEqualTo("save,load");
    choose("status", "");
    choose("text", "save");
    assertThat(browser.evaluate(rows)).isEqualTo("save");
  }

  @Test
  void aLinkOpensAndMarksItsFindingUnderAFilterAndBackRestoresThat() {
    Report report = mixed();
    Finding warning = report.scenarios().get(2).findings().get(0);
    String address = open(report);
    choose("status", "RED");
    browser.evaluate("location.hash = 'f" + warning.id() + "'");
    awaitMarked(warning);
    assertThat(browser.evaluate("byId('status').value + " + VISIBLE)).isEqualTo("3");
    browser.evaluate("history.back()");
    browser.await("byId('status').value + " + VISIBLE, "RED1");

    browser.open(address + "#f" + warning.id());
    awaitMarked(warning);
    choose("status", "RED");
    browser.evaluate("location.href = '" + address + "#f" + warning.id() + "'");
    awaitMarked(warning);
  }

  @Test
  void filtersAgreeWithTheListAfterBackFromAnotherPage() throws IOException {
    open(mixed());
    choose("status", "RED");
    browser.navigate(
        Files.writeString(out.resolve("other.html"), "<!DOCTYPE html><meta charset=utf-8>")
            .toUri()
            .toString());
    // A page that is left at once may not answer.
    browser.evaluate("setTimeout(() => history.back(), 50)");
    browser.awaitPage();
    browser.await("byId('status').value + " + VISIBLE, "RED1");
  }

  @Test
  void aHarmfulCellIsInViewOnAPhoneBesideItsCallAndLeadsToItsFinding() {
    Report report = Samples.wideMap();
    open(report);
    browser.resize(390);
    String inView =
        "(box => box.left >= 0 && box.right <= innerWidth && box.width >"
            + " 20)(document.querySelector('%s').getBoundingClientRect())";
    assertThat(browser.evaluate(inView.formatted(".map td.harmful"))).isEqualTo("true");
    assertThat(
            browser.evaluate(
                "(map => (map.scrollLeft = 9999) && map.scrollLeft >"
                    + " 0)(document.querySelector('.map .scroll'))"))
        .isEqualTo("true");
    assertThat(browser.evaluate(inView.formatted(".map tbody th"))).isEqualTo("true");
    assertThat(
            browser.evaluate(
                "(corner => (corner.scrollIntoView({block: 'center'}), (box =>"
                    + " document.elementsFromPoint(box.right - 14, box.bottom - 14)[0] ==="
                    + " corner)(corner.getBoundingClientRect())))(document.querySelector('.map"
                    + " thead th'))"))
        .as("no name of a column lies over the calls")
        .isEqualTo("true");
    click(".map td.harmful a");
    awaitMarked(report.scenarios().get(0).findings().get(1));
  }

  @Test
  void nothingIsCutOnTheNarrowestPhone() {
    Report versions =
        Samples.report(
            Stream.of("vulnerable", "fallback", "half fixed", "fixed", "with SafeDir")
                .map(target -> Samples.on(target, Samples.scenario("evict", Samples.error("a"))))
                .toArray(ScenarioReport[]::new));
    for (Report report : List.of(Samples.hostile(), Samples.wideMap(), versions)) {
      open(report);
      browser.resize(320);
      browser.evaluate("all('details').forEach(e => e.open = true)");
      assertThat(browser.evaluate(CUT)).isEmpty();
      browser.open(ComparisonFiles.write(Comparison.of(report, mixed()), out).toUri().toString());
      assertThat(browser.evaluate(CUT)).isEmpty();
      assertThat(
              browser.evaluate(
                  "all('.changes thead th + th').filter(e => (range =>"
                      + " (range.selectNodeContents(e), range.getClientRects().length > 1))(new"
                      + " Range())).length"))
          .as("headings that are broken in mid-word")
          .isEqualTo("0");
    }
  }

  @Test
  void aLongComparisonHasFilters() {
    Report after =
        Samples.report(Samples.scenario("many", Samples.error("c0"), Samples.error("new")));
    browser.open(
        ComparisonFiles.write(Comparison.of(Samples.thousandFindings(), after), out)
            .toUri()
            .toString());
    choose("status", "STILL OPEN");
    assertThat(browser.evaluate(VISIBLE + " + ' ' + " + count("table"))).isEqualTo("1 1");
    click("#clear");
    assertThat(browser.evaluate(VISIBLE)).isEqualTo("502");
  }

  private String text(String selector) {
    return browser.evaluate(
        "all('" + selector + "').map(e => e.textContent).join(' ').replace(/\\s+/g, ' ')");
  }

  @Test
  void theSearchFindsHeadingsTakesRedForAStatusAndTheTableCountsWhatIsShown() {
    Report report = mixed();
    open(
        report.with(
            List.of(
                report.scenarios().get(0),
                Samples.scenario(
                    "load", Samples.finding("x", Harm.HANG, Severity.WARNING, "shared"))),
            List.of()));

    choose("text", "red");
    assertThat(browser.evaluate(VISIBLE)).isEqualTo("1");
    assertThat(text("#grid a:not([hidden])")).contains("1 of 2 shown");

    choose("text", "cause 1: evict checks for a link");
    assertThat(browser.evaluate(VISIBLE)).isEqualTo("2");
  }

  @Test
  void theBannerOfAnInconclusiveRunSaysWhyAndNoAttackerIsClaimed() {
    ScenarioReport idle =
        Records.change(
            Samples.scenario("s").with(List.of(), List.of("The budget ended.")),
            (owner, key, value) -> key.equals("schedules") ? 0 : null);

    open(Samples.report(idle));

    assertThat(text("header")).contains("The budget ended.");
    assertThat(text(".scenario"))
        .contains("No attack was made")
        .doesNotContain("The attacker could");
  }

  @Test
  void aSuiteGivesAStepForEachLineThatWasNotRacedAndATotal() {
    open(
        Samples.report(
            Samples.suite(
                List.of(
                    Samples.reached("a", 1, Suite.State.RACED),
                    Samples.reached("b", 2, Suite.State.NOT_RACED)),
                List.of(new Suite.Unreached("Cache.java:3", "com.acme.Cache.c", "Files.delete")))));

    assertThat(text(".total")).contains("1 of 3 lines");
    assertThat(text(".sites[open]"))
        .contains(
            "Its test is set aside.",
            "swaprace accept com/acme/Cache.java:2",
            "add an ordinary test");
  }

  @Test
  void namesAndOptionsAreNotBrokenWhereThereIsRoom() {
    ScenarioReport suite =
        Samples.suite(List.of(Samples.reached("b", 2000, Suite.State.NOT_RACED)), List.of());
    Map<String, List<String>> options = new LinkedHashMap<>();
    IntStream.range(0, 30)
        .forEach(n -> options.put("follows-the-links-" + "s".repeat(n % 7) + n, List.of("a")));
    open(Samples.report(Samples.from(suite, suite.origin(), options)));
    browser.evaluate("all('details').forEach(e => e.open = true)");

    assertThat(
            browser.evaluate(
                "all('.sites dt code, .word').map(e => e.getClientRects().length).join('')"))
        .matches("1{30,}");
  }

  @Test
  void aScriptedWindowStartsAtNoCallThatWasNotTried() {
    Finding finding = Samples.error("a");
    EntryName old = new EntryName("old");
    open(
        Samples.report(
            Samples.mapped(
                List.of(
                    new Coverage.Row(
                        "lstat",
                        "old",
                        "Cache.java:41",
                        List.of(new Coverage.Cell(old, 0, 0, 0, 0, 0))),
                    new Coverage.Row(
                        "opendir",
                        "old",
                        "Cache.java:44",
                        List.of(new Coverage.Cell(old, 1, 1, 1, 0, 0, List.of(finding.id()))))),
                finding)));

    assertThat(text(".windows")).contains("just before opendir").doesNotContain("lstat");
  }

  @Test
  void aComparisonShowsEveryStateAndCountsWhatItsRowsSay() {
    browser.open(ComparisonFiles.write(Samples.everyState(), out).toUri().toString());

    assertThat(
            browser.evaluate(
                "all('.changes:not(.lesser) .finding').map(e => e.dataset.state).join()"))
        .isEqualTo("NEW,STILL OPEN,NOT RETESTED,FIXED");
    assertThat(text("header"))
        .contains("1 of 3 causes fixed, 1 still open, 1 new cause, 1 not retested");
    assertThat(text("main")).contains("Warnings: 1 new", "did not race com/acme/Cache.java:3");
  }

  @Test
  void anAuditOfTestsSaysToRaceThoseTests() {
    ScenarioReport audit =
        Samples.scenario(
            "audit",
            Samples.coverage(Coverage.Mode.AUDIT, Reach.ROOT, 1, 1, "old"),
            List.of(),
            Samples.finding("f", Harm.AUDIT, Severity.WARNING, "old"));

    open(Samples.report(audit.from(Origin.of(Origin.From.AUDIT, "", List.of("mvn", "test")))));

    assertThat(text(".finding .command")).isEqualTo("swaprace test -- mvn test");
  }

  @Test
  void theCodeOfAFixKeepsItsLines(@TempDir Path stored) throws IOException {
    String json = ReportJson.write(Samples.report(Samples.scenario("s", Samples.error("a"))));
    Path file = stored.resolve("report.json");
    Files.writeString(file, json.replace("open it once", "do this\\nif (a < b) {\\n  c();\\n}"));
    open(ReportJson.read(file));
    assertThat(browser.evaluate("document.querySelector('dd pre').innerText").lines())
        .containsExactly("if (a < b) {", "  c();", "}");
  }

  @Test
  void hostileNamesRunNothingAndPrintingOpensAll() {
    open(Samples.hostile());
    assertThat(browser.evaluate("document.querySelector('#grid tbody th').textContent"))
        .isEqualTo(Text.printable(Samples.HOSTILE));
    assertThat(
            browser.evaluate(
                "dispatchEvent(new Event('beforeprint')); all('details:not([open])').length"))
        .isEqualTo("0");
  }
}
