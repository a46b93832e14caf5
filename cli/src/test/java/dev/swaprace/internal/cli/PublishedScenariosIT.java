package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.system.text.Words;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Run each row of the table of scenario files in docs/published.md, by the command that the page
 * gives. benchmarks/published-tools installs the versions.
 */
@Tag("slow")
@Tag("bulk")
class PublishedScenariosIT {
  /** A row of the table, with the directories of its two versions. */
  record Bug(String id, String red, String green) {}

  private static final String SCENARIOS = "examples/published/scenarios/";

  private static final Pattern ROW =
      Pattern.compile(
          "\\| \\[([^]]+)]\\(\\.\\./"
              + SCENARIOS
              + "\\1\\.yaml\\) \\| `([^`]+)` \\| `([^`]+)` \\|");

  /** The harm that each advisory describes: its timing, its line, and what it does there. */
  private static final Map<String, String> HARMS =
      """
      CVE-2026-32282 attributes race main.go:14 (in root_unix.go:180): changed the attributes of <outside>/a
      CVE-2025-22873 read planted main.go:15: listed <root>/..
      CVE-2022-21658 delete race remove_dir_all.rs:4: deleted <outside>/tree/sub/a
      CVE-2021-32803 create planted unpack.js:577: created <outside>/new
      CVE-2026-23745 attributes planted unpack.js:861: changed the attributes of <outside>/secret
      CVE-2026-24842 attributes planted unpack.js:906: changed the attributes of <outside>/secret
      CVE-2026-26960 attributes planted unpack.js:907: changed the attributes of <outside>/secret
      CVE-2018-20835 overwrite planted index.js:278: overwrote <outside>/secret
      CVE-2025-48387 overwrite planted index.js:287: overwrote <outside>/secret
      CVE-2025-59343 overwrite planted index.js:291: overwrote <outside>/secret
      CVE-2025-54798 create planted tmp.js:190: created <outside>/sub/<random1>
      CVE-2023-6597 attributes planted temporary_directory.py:8: changed the attributes of <outside>/secret
      CVE-2024-12718 attributes planted tarfile.py:2615: changed the attributes of <outside>
      CVE-2025-4517 overwrite planted tarfile.py:2494: overwrote <outside>/secret
      CVE-2026-11940 publish planted tarfile.py:2627: left a link to <outside>/secret at <root>/copy
      CVE-2025-8869 overwrite planted unpacking.py:299: overwrote <outside>/secret
      CVE-2020-27216 adopt race JettyTemp.java:11: wrote <tmp>/<random1>/index.jsp
      CVE-2023-2976 exposed planted FileBackedOutputStream.java:228: gave mode 0644 to <tmp>/<random1>
      CVE-2024-23454 exposed planted RunJar.java:290: gave mode 0755 to <tmp>/<random1>
      """
          .lines()
          .map(line -> line.split(" ", 2))
          .collect(Collectors.toMap(words -> words[0], words -> words[1]));

  @TempDir Path home;

  static List<Bug> bugs() throws IOException {
    return ROW.matcher(Files.readString(Path.of("../docs/published.md")))
        .results()
        .map(row -> new Bug(row.group(1), row.group(2), row.group(3)))
        .toList();
  }

  @Test
  void thePageListsEachScenarioOnce() throws IOException {
    assertThat(bugs()).map(Bug::id).containsExactlyInAnyOrderElementsOf(HARMS.keySet());
    assertThat(bugs())
        .map(bug -> bug.id() + ".yaml")
        .containsExactlyInAnyOrder(new File("../" + SCENARIOS).list());
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void theVersionBeforeTheFixDoesThePublishedHarm(Bug bug) throws Exception {
    List<Finding> findings = race(bug, bug.red()).expect(1).scenario().findings();

    assertThat(findings.stream().flatMap(PublishedScenariosIT::effects))
        .contains(HARMS.get(bug.id()));
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void theFixedVersionIsGreen(Bug bug) throws Exception {
    race(bug, bug.green()).expect(0);
  }

  private User.Result race(Bug bug, String version) throws Exception {
    User user = new User(home);
    user.prefix.addAll(List.of("env", "-C", User.tool(version)));
    return user.swaprace(
        "run", "--out", home + "/swaprace-report", User.installed(SCENARIOS + bug.id() + ".yaml"));
  }

  private static Stream<String> effects(Finding finding) {
    String harm =
        String.join(
            " ", Words.of(finding.harm()), Words.of(finding.timing()), finding.site().label());
    return finding.example().timeline().stream().map(event -> harm + ": " + event.effect());
  }
}
