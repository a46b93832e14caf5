package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's commands work in the order in which they stand, and print what it shows. */
class ManualIT {
  private static final Path TOP = Path.of("..");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

  @TempDir Path home;

  @Test
  @Tag("slow")
  void theGuidesLeadFromRedToAGate() throws Exception {
    follow("tests", "findings", "fixing", "proving", "ci");
  }

  @Test
  @Tag("slow")
  void theReadmeDoesToo() throws Exception {
    follow("../README");
  }

  @ParameterizedTest
  @Tag("slow")
  @Tag("bulk")
  @ValueSource(
      strings = {"install", "programs", "scenarios", "servers", "fuzzing", "agent", "reports"})
  void eachOtherPageWorksByItself(String page) throws Exception {
    follow(page);
  }

  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    List<Path> pages = new ArrayList<>();
    for (Path directory : List.of(TOP, TOP.resolve("docs"))) {
      try (Stream<Path> files = Files.list(directory)) {
        files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
      }
    }
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
          broken.add(page.getFileName() + ": " + link.group());
        }
      }
    }
    assertThat(pages).hasSizeGreaterThan(2);
    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line -> line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
        .toList();
  }

  private void follow(String... pages) throws Exception {
    List<Page.Step> steps = new ArrayList<>();
    for (String page : pages) {
      steps.addAll(Page.steps(TOP.resolve("docs/" + page + ".md")));
    }
    assertThat(steps).isNotEmpty();
    StringBuilder script = new StringBuilder("mkdir log work; cd work\n");
    for (int at = 0; at < steps.size(); at++) {
      script.append(
          "{ %s\n} >~/log/%d 2>&1 </dev/null; echo $? >~/log/%<d.exit\n"
              .formatted(steps.get(at).command(), at));
    }
    User user = new User(home).file(".gitconfig", "[user]\nname = a\nemail = a@example.org\n");
    user.environment.put(
        "PATH",
        String.join(
            ":",
            User.installed("swaprace/bin"),
            System.getProperty("java.home") + "/bin",
            Path.of(User.tool("pytest/bin/pytest")).getParent().toString(),
            "/usr/bin:/bin"));
    user.shell(script.toString()).expect(0);

    for (int at = 0; at < steps.size(); at++) {
      Page.Step step = steps.get(at);
      String output = Files.readString(home.resolve("log/" + at));
      String said = step.command() + "\n" + output;
      assertThat(home.resolve("log/" + at + ".exit")).as(said).hasContent(exitCode(step));
      assertThat(output.lines().map(ManualIT::comparable))
          .as(said)
          .containsAll(step.shows().stream().map(ManualIT::comparable).toList());
    }
  }

  private static String exitCode(Page.Step step) {
    return step.shows().stream().anyMatch(line -> line.startsWith("RED")) ? "1" : "0";
  }

  /** Commits and the width of columns differ from run to run. */
  private static String comparable(String line) {
    return line.replaceAll("\\b[0-9a-f]{12}\\b", "COMMIT").replaceAll(" +", " ").strip();
  }
}
