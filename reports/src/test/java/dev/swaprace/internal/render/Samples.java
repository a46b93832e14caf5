package dev.swaprace.internal.render;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Excerpt;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.report.Invocation;
import dev.swaprace.internal.model.report.Judgement;
import dev.swaprace.internal.model.report.Machine;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.model.report.Work;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.json.Records;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import dev.swaprace.model.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Build reports for tests. */
public final class Samples {
  public static final String HOSTILE =
      "<script>alert(1)</script><img src=x onerror=alert(2)>\"'|`a```\n"
          + "# b\r"
          + "\u001b[31m]]>&amp;[c](d)\\ @x *y* {0}\u202e"
          + Bytes.decode(new byte[] {(byte) 0xFF, (byte) 0xC0});
  public static final Path JSON = Path.of("swaprace-report/report.json");
  public static final Machine MACHINE = new Machine("0.1.0", "17", "Linux 6.1", "amd64");

  private Samples() {}

  public static Site site(int line) {
    return new Site(
        "Cache.java:" + line, List.of(new Frame("com.acme.Cache", "evict", "Cache.java", line)));
  }

  public static Finding finding(String cause, Harm harm, Severity severity, String name) {
    return finding(cause, harm, severity, name, 44);
  }

  /** Give one that is mended at a line of its own. */
  public static Finding finding(String cause, Harm harm, Severity severity, String name, int use) {
    Example example =
        new Example(
            "1",
            Schedule.of(
                List.of(
                    new Schedule.Action(
                        "symlink",
                        "mirror",
                        new EntryName(name),
                        new CallKey(Operation.OPEN, new EntryName(name), 1)))),
            List.of(
                new Example.Event(Example.Part.CHECK, "lstat", name, site(41), ""),
                new Example.Event(
                    Example.Part.MOVE, "swap", name + " -> <outside>/" + name, null, ""),
                new Example.Event(Example.Part.USE, "opendir", name, site(use), ""),
                new Example.Event(
                    Example.Part.HARM,
                    "unlink",
                    name + "/a.txt",
                    site(use + 3),
                    "deleted <outside>/" + name + "/a.txt")),
            List.of("<root>/", "  " + name + "/", "    a.txt"),
            List.of("<root>/", "  " + name + " -> <outside>/" + name));
    return new Finding(
        Finding.id(cause, severity),
        cause,
        harm,
        severity,
        Timing.RACE,
        harm == Harm.AUDIT ? "absolute-path" : null,
        harm == Harm.DELETE
            ? "deletes a file outside the root"
            : "does harm of the kind " + Words.of(harm),
        363,
        2,
        site(use + 3),
        "write access to <root>/" + name,
        "open it once",
        List.of(),
        example,
        null,
        null,
        harm == Harm.AUDIT
            ? null
            : new Judgement(Flaw.DEFEATED_GUARD, site(41), "Cache.java", false));
  }

  public static Finding error(String cause) {
    return finding(cause, Harm.DELETE, Severity.ERROR, "old");
  }

  public static Coverage coverage(
      Coverage.Mode mode, Reach reach, int shard, int shards, String name) {
    return new Coverage(
        mode,
        reach,
        2,
        List.of("symlink", "fifo"),
        List.of(),
        FailOn.ERROR,
        4,
        shard,
        shards,
        mode == Coverage.Mode.FUZZ ? new Coverage.Sample("42", 4, 3) : null,
        List.of(
            new Coverage.Row(
                "lstat",
                name,
                "Cache.java:41",
                List.of(
                    new Coverage.Cell(new EntryName("."), 1, 1, 0, 0, 0),
                    new Coverage.Cell(new EntryName(name), 1, 1, 0, 0, 0))),
            new Coverage.Row(
                "opendir",
                name,
                "Cache.java:44",
                List.of(
                    new Coverage.Cell(new EntryName("."), 0, 0, 0, 0, 0),
                    new Coverage.Cell(new EntryName(name), 2, 2, 1, 0, 0)))),
        0);
  }

  public static ScenarioReport scenario(
      String name, Coverage coverage, List<String> reasons, Finding... findings) {
    return new ScenarioReport(
        name,
        "",
        ScenarioReport.judge(List.of(findings), reasons, coverage.failOn()),
        2,
        4,
        List.of(),
        reasons,
        List.of(findings),
        coverage,
        new Origin(Origin.From.CHECK, "", 0, "/project", List.of("evict", "{root}")),
        Map.of());
  }

  public static ScenarioReport scenario(String name, Finding... findings) {
    List<String> ids = Stream.of(findings).map(Finding::id).toList();
    Coverage coverage =
        Records.replace(
            coverage(Coverage.Mode.SEARCH, Reach.ROOT, 1, 1, "old"),
            Coverage.Cell.class,
            cell ->
                cell.harmful() == 0
                    ? cell
                    : new Coverage.Cell(
                        cell.entry(), cell.planned(), cell.ran(), cell.harmful(), 0, 0, ids));
    return scenario(name, coverage, List.of(), findings);
  }

  public static ScenarioReport from(
      ScenarioReport base, Origin origin, Map<String, List<String>> options) {
    return new ScenarioReport(
        base.name(),
        base.target(),
        base.verdict(),
        base.calls(),
        base.schedules(),
        base.notes(),
        base.reasons(),
        base.findings(),
        base.coverage(),
        origin,
        options);
  }

  public static Report report(ScenarioReport... scenarios) {
    return Report.of(MACHINE, List.of(scenarios), List.of(), List.of());
  }

  public static ScenarioReport on(String target, ScenarioReport base) {
    return new ScenarioReport(
        base.name(),
        target,
        base.verdict(),
        base.calls(),
        base.schedules(),
        base.notes(),
        base.reasons(),
        base.findings(),
        base.coverage(),
        base.origin(),
        base.options());
  }

  public static ScenarioReport mapped(List<Coverage.Row> rows, Finding... findings) {
    return scenario(
        "s",
        new Coverage(
            Coverage.Mode.SEARCH,
            Reach.ROOT,
            2,
            List.of(),
            List.of(),
            FailOn.ERROR,
            4,
            1,
            1,
            null,
            rows,
            0),
        List.of(),
        findings);
  }

  /** Give a map of 15 entries, of which the last leads to the second finding. */
  public static Report wideMap() {
    Finding second = error("b");
    List<Coverage.Cell> cells =
        IntStream.range(0, 15)
            .mapToObj(
                n ->
                    new Coverage.Cell(
                        new EntryName("cache/entries/file-" + n),
                        1,
                        1,
                        n / 14,
                        0,
                        0,
                        n == 14 ? List.of(second.id()) : null))
            .toList();
    return report(
        mapped(
            List.of(new Coverage.Row("unlink", "cache/entries/file-14", "Cache.java:47", cells)),
            error("a"),
            second));
  }

  /** Give an error of a cause of its own, in a function of that name, which a test has reached. */
  public static Finding in(String function) {
    Finding renamed =
        Records.replace(
            error(function),
            Frame.class,
            frame -> new Frame(frame.className(), function, frame.file(), frame.line()));
    return renamed.withExample(
        renamed.example().reachedBy(new Example.Test("test", function, "CacheTest.java:9", 1)));
  }

  public static Suite.Reached reached(String function, int line, Suite.State state) {
    String label = "Cache.java:" + line;
    return new Suite.Reached(
        function + line,
        label,
        "com/acme/" + label,
        false,
        List.of(),
        state,
        "test",
        state == Suite.State.RACED ? "" : "Its test is set aside.",
        Text.digest(8, label),
        List.of("com.acme.Cache#" + function),
        "");
  }

  public static ScenarioReport suite(
      List<Suite.Reached> sites, List<Suite.Unreached> unreached, Finding... findings) {
    Suite suite = new Suite(3, sites, List.of(), unreached, List.of());
    Coverage coverage =
        new Coverage(
            Coverage.Mode.SEARCH,
            Reach.ROOT,
            2,
            List.of("symlink"),
            List.of(),
            FailOn.ERROR,
            4,
            1,
            1,
            null,
            List.of(),
            0,
            suite,
            null);
    return scenario("existing tests", coverage, List.of(), findings)
        .saying(List.of(), suite.whyNotWhole().stream().toList())
        .judged();
  }

  /** Give two runs of a suite between which one cause has each fate. */
  public static Comparison everyState() {
    Suite.State raced = Suite.State.RACED;
    Finding warning = finding("w", Harm.HANG, Severity.WARNING, "old");
    return Comparison.of(
        report(
            suite(
                List.of(
                    reached("fixed", 1, raced),
                    reached("open", 2, raced),
                    reached("lost", 3, raced)),
                List.of(),
                in("fixed"),
                in("open"),
                in("lost"))),
        report(
            suite(
                List.of(
                    reached("fixed", 1, raced),
                    reached("open", 2, raced),
                    reached("lost", 3, Suite.State.NOT_RACED),
                    reached("fresh", 4, raced)),
                List.of(),
                in("open"),
                in("fresh"),
                warning)));
  }

  public static Report thousandFindings() {
    return report(
        scenario(
            "many",
            IntStream.range(0, 1000)
                .mapToObj(
                    n ->
                        n % 2 == 0
                            ? finding("c" + n, Harm.DELETE, Severity.ERROR, "dir-" + n)
                            : finding("c" + n, Harm.HANG, Severity.WARNING, "dir-" + n))
                .toArray(Finding[]::new)));
  }

  /** Put the hostile name in every place where a user's text can stand. */
  public static Report hostile() {
    String text = HOSTILE;
    Finding plain = finding("c", Harm.DELETE, Severity.ERROR, text);
    Site site =
        new Site(text, List.of(new Frame(text, text, text, 3), new Frame(text, text, text, 4)));
    Finding finding =
        new Finding(
            plain.id(),
            text,
            Harm.DELETE,
            Severity.ERROR,
            Timing.RACE,
            null,
            text,
            363,
            1,
            site,
            text,
            text,
            List.of(text),
            plain
                .example()
                .showing(
                    List.of(
                        new Excerpt(
                            text,
                            3,
                            List.of(text),
                            List.of(new Excerpt.Mark(3, Example.Part.USE))))),
            null,
            null,
            null);
    ScenarioReport scenario =
        new ScenarioReport(
            text,
            text,
            Verdict.RED,
            2,
            4,
            List.of(text),
            List.of(text),
            List.of(finding, finding("d", Harm.AUDIT, Severity.WARNING, text).withAccepted(text)),
            coverage(Coverage.Mode.FUZZ, Reach.ROOT, 1, 1, text)
                .with(
                    new CleanRun(
                        List.of(new CleanRun.Item(new EntryName(text), text)),
                        Work.NONE,
                        false,
                        List.of(),
                        List.of(),
                        List.of(text),
                        List.of(text),
                        1)),
            new Origin(Origin.From.FILE, text, 3, text, List.of(text)),
            Map.of("env", List.of(text)));
    return Report.of(
            new Machine(text, text, text, text), List.of(scenario), List.of(text), List.of(text))
        .madeBy(
            List.of(
                new Invocation(
                    text,
                    List.of(text),
                    new Invocation.Checkout(text, text, Invocation.State.MODIFIED))));
  }
}
