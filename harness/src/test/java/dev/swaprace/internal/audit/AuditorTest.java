package dev.swaprace.internal.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditorTest {
  @TempDir Path directory;

  private final Auditor auditor = new Auditor(List.of());

  private static void call(Auditor auditor, Operation operation, Object path, int line) {
    Request request =
        new Request(
            operation, Set.of(), List.of(new PathArgument(PathArgument.CWD, path.toString())));
    auditor.observe(
        request,
        "/proc/self",
        Caller.Audited.of(
            List.of(new Frame("a.A", "run", "A.java", line)), "at " + line, List::of));
  }

  private List<String> rules() {
    return auditor.observations().sightings().stream().map(flag -> Words.of(flag.rule())).toList();
  }

  private static List<String> ids(Auditor auditor) {
    AuditDefinition subject =
        new AuditDefinition(
            "audit",
            Language.JAVA,
            Origin.of(Origin.From.AUDIT, "", List.of()),
            FailOn.ERROR,
            Map.of());
    return subject.report(auditor.observations()).scenarios().get(0).findings().stream()
        .map(finding -> finding.id())
        .toList();
  }

  @Test
  void aCheckAndAUseMatchInAnySpelling() {
    call(auditor, Operation.STAT, "x/../a/b", 1);
    call(auditor, Operation.OPEN, Path.of("a/b").toAbsolutePath(), 2);
    assertThat(rules()).containsExactly("check-then-use");
  }

  @Test
  void aCheckInsideTheSameJdkCallIsNotTheUsers() {
    call(auditor, Operation.STAT, directory.resolve("a"), 1);
    call(auditor, Operation.UNLINK, directory.resolve("a"), 1);
    assertThat(rules()).containsExactly("absolute-path");
  }

  @Test
  void theSystemsOwnFilesAreLeftOutUnlessTheyAreChanged() {
    call(auditor, Operation.STAT, "/etc/a", 1);
    call(auditor, Operation.OPEN, "/etc/a", 2);
    call(auditor, Operation.TRUNCATE, "/dev/null", 3);
    assertThat(auditor.observations().leftOut())
        .containsExactly(Map.entry("on the system's own files", 3));
    call(auditor, Operation.UNLINK, "/etc/a", 4);
    assertThat(rules()).containsExactly("absolute-path");
  }

  @Test
  void aWatchedDirectoryIsSeenThroughALinkToIt() throws IOException {
    Path real = Files.createDirectory(directory.resolve("real"));
    Path alias = Files.createSymbolicLink(directory.resolve("alias"), real);
    Auditor watching = new Auditor(List.of(real.toString()));
    call(watching, Operation.UNLINK, alias.resolve("a"), 1);
    call(watching, Operation.UNLINK, directory.resolve("really/a"), 2);
    assertThat(watching.observations().sightings())
        .map(sighting -> sighting.site().label())
        .containsExactly("A.java:1");
  }

  @Test
  void theSampleIsTheMostExposedPath() throws IOException {
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path shared = Files.createDirectory(directory.resolve("shared"));
    Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxrwx"));
    call(auditor, Operation.UNLINK, directory.resolve("a"), 1);
    call(auditor, Operation.UNLINK, shared.resolve("missing/a"), 1);
    FlaggedSite sighting = auditor.observations().sightings().get(0);
    assertThat(sighting.count()).isEqualTo(2);
    assertThat(sighting.exposure())
        .isEqualTo(new Exposure(Exposure.Level.WRITABLE, shared.toString()));
  }

  private static String needs(Path path) {
    Auditor auditor = new Auditor(List.of());
    call(auditor, Operation.UNLINK, path, 1);
    return auditor.observations().sightings().get(0).exposure().needs();
  }

  @Test
  void whatAnAttackerNeedsIsTrueOfTheRealDirectory() throws Exception {
    Path open =
        Files.setAttribute(Files.createDirectory(directory.resolve("open")), "unix:mode", 0777);
    Path sticky =
        Files.setAttribute(Files.createDirectory(directory.resolve("sticky")), "unix:mode", 01777);
    Path mine = Files.createDirectory(sticky.resolve("mine"));
    Files.setAttribute(directory, "unix:mode", 0700);
    assertThat(needs(open.resolve("a"))).contains("a directory above keeps them out");
    assertThat(needs(sticky.resolve("free"))).contains("no other user had");
    Files.setAttribute(directory, "unix:mode", 0755);
    assertThat(needs(open.resolve("a")))
        .isEqualTo("write access to " + open + ", which other users have");
    assertThat(needs(sticky.resolve("free/a")))
        .startsWith("to take the name " + sticky + "/free first");
    assertThat(needs(mine.resolve("a"))).contains("no other user had");
  }

  @Test
  void flagsAreRankedByExposureAndThenByDamage() {
    call(auditor, Operation.MKDIR, directory.resolve("a"), 1);
    call(auditor, Operation.CHMOD, directory.resolve("a"), 2);
    call(auditor, Operation.UNLINK, directory.resolve("a"), 3);
    assertThat(
            AuditDefinition.ofJvms(List.of(), FailOn.ERROR, Map.of())
                .report(auditor.observations())
                .scenarios()
                .get(0)
                .findings())
        .map(finding -> finding.site().label())
        .containsSubsequence("A.java:3", "A.java:2", "A.java:1");
  }

  @Test
  void idsSurviveMovedLines() {
    Auditor moved = new Auditor(List.of());
    for (int line : List.of(1, 2)) {
      call(auditor, Operation.UNLINK, directory.resolve("a"), line);
      call(moved, Operation.UNLINK, directory.resolve("b"), line * 10);
    }
    assertThat(ids(auditor)).hasSize(2).doesNotHaveDuplicates().isEqualTo(ids(moved));
  }

  @Test
  void droppingFindingsMakesTheAuditInconclusive() {
    for (int line = 1; line <= 5001; line++) {
      call(auditor, Operation.UNLINK, directory.resolve("a"), line);
    }
    assertThat(rules()).hasSize(5000);
    assertThat(auditor.observations().reasons())
        .singleElement()
        .asString()
        .contains("more than 5000");
  }
}
