package dev.swaprace.internal.render;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Reach;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Swaprace replaces the files that it wrote, and no others. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OwnFileTest {
  private static final Report REPORT = Samples.report(Samples.scenario("today's"));

  @TempDir Path out;

  static List<String> names() {
    return Stream.concat(
            ReportFiles.in(Path.of("")).stream().map(Path::toString),
            Stream.of("comparison.html", "comparison.md"))
        .toList();
  }

  static List<File> releases() {
    return List.of(new File("../releases").listFiles(file -> new File(file, "api.jar").exists()));
  }

  static Stream<Arguments> lookalikes() {
    String log =
        "{\"$schema\": \"sarif-2.1.0.json\", \"runs\": [{\"tool\": {\"driver\": {\"name\":"
            + " \"%s\"}}}%s]}";
    return Stream.concat(
        names().stream()
            .flatMap(
                name -> Stream.of(Arguments.of(name, ""), Arguments.of(name, "Swaprace report"))),
        Stream.of(
            Arguments.of("report.md", "## Swaprace: RED\n\nWe found 2 races in 1 scenario.\n"),
            Arguments.of("report.md", "# Notes\n## Swaprace: GREEN\n\nno findings in 1 scenario."),
            Arguments.of("comparison.md", "## Swaprace comparison: TODO\n\nWith other tools.\n"),
            Arguments.of("report.html", "<!DOCTYPE html>\n<title>RED: Swaprace report</title>"),
            Arguments.of("report.json", "{\"formatVersion\": 1, \"swaprace\": \"0.1.0\"}"),
            Arguments.of("junit.xml", "<?xml version=\"1.0\"?>\n<testsuite name=\"swaprace\"/>"),
            Arguments.of("report.sarif", log.formatted("Linter of Swaprace", "")),
            Arguments.of("report.sarif", log.formatted("Swaprace", ", {}")),
            Arguments.of("report.sarif", log.formatted("Swaprace", ", {"))));
  }

  private void writeAll(Report report) {
    ReportFiles.write(report, out);
    ComparisonFiles.write(Comparison.of(report, report), out);
  }

  private void assertRefused(String name, String reason) {
    assertThatThrownBy(
            () -> {
              if (name.startsWith("comparison")) {
                ComparisonFiles.write(Comparison.of(REPORT, REPORT), out);
              } else {
                ReportFiles.write(REPORT, out);
              }
            })
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(out.resolve(name).toString(), reason, "Move it away");
    assertThat(out.toFile().list()).containsExactly(name);
  }

  @ParameterizedTest
  @MethodSource("lookalikes")
  void aUsersFileIsRefusedBeforeAnythingIsWritten(String name, String text) throws IOException {
    Files.writeString(out.resolve(name), text);
    assertRefused(name, "Swaprace did not write it");
    assertThat(Files.readString(out.resolve(name))).isEqualTo(text);
  }

  @ParameterizedTest
  @MethodSource("names")
  void soIsALinkOrAFifo(String name, @TempDir Path elsewhere) throws Exception {
    Path file = out.resolve(name);
    ReportFiles.write(REPORT, elsewhere);
    // The links to a comparison dangle.
    Files.createSymbolicLink(file, elsewhere.resolve(name));
    assertRefused(name, "it is a link");
    assertThat(file).isSymbolicLink();
    Files.delete(file);
    assertThat(new ProcessBuilder("mkfifo", file.toString()).start().waitFor()).isZero();
    assertRefused(name, "not a regular file");
    assertThat(Files.isRegularFile(file, NOFOLLOW_LINKS)).isFalse();
  }

  @Test
  void nothingIsRemovedIfOneFileIsTheUsers() throws IOException {
    ReportFiles.write(REPORT, out);
    Files.writeString(out.resolve("report.md"), "mine");
    assertThatThrownBy(() -> ReportFiles.remove(out)).isInstanceOf(UsageException.class);
    assertThat(ReportFiles.in(out)).allMatch(Files::exists);
  }

  @Test
  void aComparisonLeavesAUsersReportAlone() throws IOException {
    Files.writeString(out.resolve("report.md"), "mine");
    assertThat(ComparisonFiles.write(Comparison.of(REPORT, REPORT), out)).exists();
    assertThat(out.resolve("report.md")).hasContent("mine");
  }

  @Test
  void todaysFilesAreReplacedWhateverTheirVerdict() {
    Coverage audit = Samples.coverage(Coverage.Mode.AUDIT, Reach.ROOT, 1, 1, "a");
    Coverage shard = Samples.coverage(Coverage.Mode.SEARCH, Reach.ROOT, 2, 3, "a");
    Stream.of(
            Samples.hostile(),
            Samples.report(),
            Samples.report(Samples.scenario("s", audit, List.of())),
            Samples.report(Samples.scenario("s", shard, List.of())),
            REPORT)
        .forEach(this::writeAll);
    assertThat(ReportJson.read(out.resolve("report.json"))).isEqualTo(REPORT);
  }

  @ParameterizedTest
  @MethodSource("releases")
  void soAreThoseOfEachRelease(File release) throws IOException {
    for (String name : names()) {
      Files.copy(release.toPath().resolve("output/" + name), out.resolve(name));
    }
    writeAll(REPORT);
    assertThat(names())
        .allSatisfy(name -> assertThat(out.resolve(name)).content().doesNotContain("{root}/x"));
  }
}
