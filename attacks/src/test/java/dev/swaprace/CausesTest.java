package dev.swaprace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Timing;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One bug is one finding, and the findings that one edit would fix have one cause. */
class CausesTest {
  private static void deleteByPath(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          deleteByPath(child);
        }
      }
    }
    Files.delete(path);
  }

  private static void save(Path file) throws IOException {
    if (!Files.isSymbolicLink(file)) {
      Files.writeString(file, "new");
    }
  }

  private static void save(Path root, boolean both) throws IOException {
    save(root.resolve("a"));
    if (both) {
      save(root.resolve("b"));
    }
  }

  private static List<Cause> failing(ScenarioReport report) {
    return Cause.of(report).stream().filter(cause -> cause.lead().fails(FailOn.ERROR)).toList();
  }

  private static List<Finding> overwrites(Scenario.Body body) {
    return Races.errors(Races.search(body, "reach=contents")).stream()
        .filter(finding -> finding.harm() == Harm.OVERWRITE)
        .toList();
  }

  @Test
  void aRecursiveDeleteByPathIsOneCauseWithTheSameIdsAtAnySize() {
    List<List<String>> ids = new ArrayList<>();
    for (int files : List.of(4, Bulk.or(40, 400))) {
      ScenarioDefinition definition =
          Races.definition(
              box -> {
                IntStream.range(0, files)
                    .forEach(n -> box.file("top/tree/" + "sub/".repeat(n % 3) + n, "old"));
                box.race(() -> deleteByPath(box.root().resolve("top/tree")));
              },
              "reach=contents",
              "moves=symlink",
              "depth=1");
      // One schedule for each site comes first.
      ScenarioReport report = Search.run(definition, (done, planned, errors) -> done < 150);
      assertThat(failing(report)).hasSize(1);
      ids.add(Races.errors(report).stream().map(Finding::id).toList());
    }
    assertThat(ids.get(1)).isEqualTo(ids.get(0)).hasSizeGreaterThan(1);
  }

  @Test
  void aRaceAndAPlantedLinkAtOneSiteAreTwoFindingsOfOneCause() {
    Scenario.Body body =
        box -> {
          Path file = box.file("d/f", "old");
          box.race(() -> save(file));
        };
    assertThat(overwrites(body))
        .map(
            finding ->
                finding.timing() + " " + finding.example().schedule().actions().get(0).entry())
        .containsExactlyInAnyOrder("RACE d/f", "PLANTED d");
    assertThat(failing(Races.search(body, "reach=contents")))
        .singleElement()
        .satisfies(
            cause -> {
              assertThat(cause.lead().timing()).isEqualTo(Timing.RACE);
              assertThat(cause.proved()).isNotEmpty();
            });
  }

  @Test
  void codeThatChecksNothingHasNoRace() {
    ScenarioReport report =
        Races.search(
            box -> {
              Path file = box.file("d/f", "old");
              box.race(
                  () -> {
                    Files.readString(file);
                    Files.writeString(file, "one");
                    Files.writeString(file, "two");
                    Files.delete(file);
                  });
            },
            "reach=contents",
            "fail-on=race");
    assertThat(Races.errors(report)).hasSizeGreaterThan(3);
    assertThat(report.verdict())
        .as(
            "%s",
            Races.errors(report).stream()
                .map(
                    finding ->
                        finding.timing()
                            + " "
                            + finding.harm()
                            + " "
                            + finding.example().schedule().label())
                .toList())
        .isEqualTo(Verdict.GREEN);
  }

  @Test
  void anOverloadIsACallerAndNoRecursion() {
    assertThat(
            overwrites(
                box -> {
                  box.file("a", "old");
                  box.file("b", "old");
                  box.race(() -> save(box.root(), true));
                }))
        .hasSize(2);
  }

  @Test
  void twoBadLinesAreTwoCauses() {
    assertThat(
            failing(
                Races.search(
                    box -> {
                      Path first = box.file("d/a", "old");
                      Path second = box.file("d/b", "old");
                      box.race(
                          () -> {
                            Files.writeString(first, "new");
                            save(second);
                          });
                    },
                    "reach=contents")))
        .map(cause -> cause.lead().timing())
        .containsExactly(Timing.RACE, Timing.PLANTED);
  }

  @Test
  void aDecoratorHidesNoCaller() {
    ScenarioReport report =
        Python.search(
            "def logged(f):~  def wrapper(*a): return f(*a)~  return wrapper~@logged~def save(p):"
                + " os.path.islink(p) or open(p, 'w').close()~@logged~def both():~  save(r + '/a')~"
                + "  save(r + '/b')~both()",
            "reach=contents",
            "moves=symlink",
            "depth=1");
    assertThat(Races.errors(report))
        .filteredOn(finding -> finding.harm() == Harm.CREATE)
        .hasSize(2);
  }

  @Test
  void eachCheckThatLeadsToOneUseIsAFindingOfItsOwn() {
    String code =
        "todo = []~if not os.path.islink(r + '/d/f'): todo.append('f')~if not os.path.islink(r +"
            + " '/d/g'): todo.append('g')~for name in todo: open(r + '/d/' + name, 'w')";
    assertThat(
            Races.errors(
                Python.search(code, "reach=contents", "trust=d", "moves=symlink", "depth=1")))
        .filteredOn(finding -> finding.harm() == Harm.OVERWRITE)
        .hasSize(2);
  }

  @Test
  void aHelpersCheckDoesNotJoinItsCallersCauses() {
    String code =
        "def ok(p): return not os.path.islink(p)~if ok(r + '/a'): open(r + '/a', 'w')~if ok(r +"
            + " '/b'): open(r + '/b', 'w')";
    assertThat(failing(Python.search(code, "reach=contents", "moves=symlink", "depth=1")))
        .hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          need(not os.path.islink(p))~os.path.isdir(p)~os.access(p, os.W_OK) | lstat
          os.path.isdir(p)~need(not os.path.islink(p))                       | lstat
          os.open(p, N + os.O_NONBLOCK)~os.stat(p)                           | open
          """)
  void theCheckIsTheOneThatWouldHaveSeenALink(String checks, String verb) {
    String code = "p = r + '/d/f'~" + checks + "~os.truncate(p, 0)";
    assertThat(Races.errors(Python.search(code, "reach=contents", "moves=symlink", "depth=1")))
        .filteredOn(finding -> finding.timing() == Timing.RACE && finding.harm() == Harm.OVERWRITE)
        .map(finding -> finding.example().timeline().get(0).verb())
        .containsExactly(verb);
  }

  @Test
  void aRenameIsNoCheck() {
    String code =
        "open(g + '/new', 'w'); os.rename(g + '/new', r + '/a')~os.chmod(r + '/a', 0o600)";
    assertThat(failing(Python.search(code, "reach=contents", "moves=symlink", "depth=1")))
        .singleElement()
        .satisfies(
            cause -> {
              assertThat(cause.lead().timing()).isEqualTo(Timing.RACE);
              assertThat(cause.check()).isEmpty();
            });
  }

  @Test
  void twoCallsOnOneLineAreTwoFindings() {
    assertThat(
            Races.errors(
                Python.search(
                    "open(r + '/a', 'w'); open(r + '/b', 'w')",
                    "reach=contents",
                    "moves=symlink",
                    "depth=1")))
        .filteredOn(finding -> finding.harm() == Harm.CREATE)
        .hasSize(2);
  }

  @Test
  void aBranchThatMakesTheSameCallAsTheCleanRunHasItsOwnLine() {
    ScenarioReport report =
        Python.search(
            "p = r + '/d/f'~if os.path.islink(p): open(p, 'w')~else: open(p, 'w')",
            "reach=contents",
            "trust=d",
            "moves=symlink",
            "depth=1");
    assertThat(Races.errors(report))
        .filteredOn(finding -> finding.harm() == Harm.OVERWRITE)
        .map(finding -> finding.site().label())
        .hasSize(2)
        .doesNotHaveDuplicates();
  }

  @Test
  void withNoStackAWalkIsOneFindingForAllThatItLists() {
    ScenarioReport report =
        Races.search(
            box -> {
              List.of("tree/a", "tree/b", "tree/sub/c").forEach(name -> box.file(name, "old"));
              box.race(
                  Command.of(
                      "sh",
                      "-c",
                      "for f in $0/tree/? $0/tree/sub/?; do case $f in *[?]) continue; esac; [ -L"
                          + " $f ] || echo > $f; done; echo > $0/tree/new",
                      "{root}"));
            },
            "reach=contents",
            "moves=symlink",
            "depth=1",
            "no-stacks=true");
    assertThat(Races.errors(report))
        .map(finding -> finding.covers().replaceFirst(".* on ", ""))
        .containsOnly("<root>/tree/**", "<root>/tree/new");
  }
}
