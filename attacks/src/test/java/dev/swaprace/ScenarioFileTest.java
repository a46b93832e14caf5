package dev.swaprace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.yaml.ScenarioFiles;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScenarioFileTest {
  private static final String RACY =
      """
      name: café
      reach: root
      files:
        é/a.txt: text
      command: [sh, -c, 'echo > "$0"', "{root}/é/a.txt"]
      """;

  @TempDir Path directory;

  private ScenarioReport run(byte[] content) throws IOException {
    return Search.run(
        ScenarioFiles.read(
                List.of(Files.write(directory.resolve("s.yaml"), content)),
                Options.none(),
                note -> {})
            .get(0),
        Progress.NONE);
  }

  private ScenarioReport run(String content) throws IOException {
    return run(content.getBytes(UTF_8));
  }

  @Test
  void filesAsPeopleSaveThemGiveTheSameFindings() throws IOException {
    List<String> ids = run(RACY).findings().stream().map(Finding::id).toList();
    assertThat(ids).isNotEmpty();
    for (byte[] variant :
        List.of(
            ("\uFEFF" + RACY.replace("\n", "\r\n")).getBytes(UTF_8),
            RACY.getBytes(StandardCharsets.UTF_16),
            RACY.replace("reach: root", "Reach: Root").getBytes(UTF_8),
            ("---\n" + RACY + "---\n").getBytes(UTF_8))) {
      assertThat(run(variant).findings()).extracting(Finding::id).isEqualTo(ids);
    }
    assertThatThrownBy(() -> run(RACY.getBytes(ISO_8859_1)))
        .hasMessageContaining("s.yaml:1: This is not UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          command: [true]~raech: root                    | :2: Unknown key "raech". The nearest valid key is "reach".
          command: [true]~~reach: everything             | :3: Unknown reach "everything"
          command: rm -rf x                              | :1: A command never passes through a shell
          command: [true]~Command: [false]               | :2: The key "Command" comes twice
          name: x                                        | :1: A scenario needs either
          command: [true]~fixture: nowhere               | :2: The fixture
          command: [true]~files:~  ../x: y               | :3: "../x" is not a name inside the root
          command: [true]~files:~  l: {link: ../x}       | :3: The link l -> ../x leads out of the root
          command: [true]~moves: [symlnk]                | :2: Unknown move "symlnk"
          command: [true]~swaps:~- {entry: a, befor: x}  | :3: Unknown key "befor". The nearest valid key is "before".
          command: [rm, {root}/a]                        | Put quotes round a value that holds a placeholder
          name:\u00A0x~command: [true]                    | A no-break space stands
          command: [true]~trust: [**/.git]               | :2: This is not valid YAML
          command: [true]~trust:~- **/.git               | Put quotes round a glob, as in "**/.git"
          command: [true]~exclude: *.log                 | Put quotes round a glob, as in "*.log"
          command: [true]~<<: text                       | :2: The key << takes the alias of another map
          command: [true]~env: &a {<<: *a}               | :2: The key << takes the alias of another map
          command: [true]~stdin: a~stdin-text: b         | :1: A scenario has one input
          version: 2~novelty: x                          | :1: This Swaprace reads version 1
          """)
  void aMistakeIsReportedWithItsFileAndLine(String content, String message) {
    assertThatThrownBy(() -> run(content.replace('~', '\n')))
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith(directory + "/s.yaml:")
        .hasMessageContaining(message);
  }

  @Test
  void hugeAndDeepFilesAreRefused() {
    assertThatThrownBy(() -> run("#".repeat((1 << 20) + 1)))
        .hasMessageContaining("larger than 1 MB");
    assertThatThrownBy(() -> run("a: " + "[".repeat(100_000)))
        .hasMessageContaining("more than 50 levels");
  }

  @Test
  void argumentsNeverPassThroughAShell() throws IOException {
    ScenarioReport report =
        run(
            """
            command: [mkdir, "{root}/$(touch x); *"]
            moves: move-out
            after: [test, -d, "{root}/$(touch x); *"]
            """);
    assertThat(report.verdict()).isEqualTo(Verdict.GREEN);
    assertThat(report.calls()).isOne();
  }

  @Test
  void suppliedContentAndASecondRunShowDamageThatComesLater() throws IOException {
    ScenarioReport report =
        run(
            """
            before:
              - [sh, -c, "echo mine > $0/precious; echo nothing > $0/list; echo nothing > $HOME/todo", "{root}"]
            command: [sh, -c, 'rm -f "$0/$(cat $HOME/todo)"; cat $0/list > $HOME/todo', "{root}"]
            decoys: {list: precious}
            swaps: [{entry: list, to: supplied, before: open list}]
            allow: "read:list"
            run-again: true
            after: [test, -f, "{root}/precious"]
            """);
    assertThat(Races.harms(report)).containsExactly("error assertion");
  }

  @Test
  void aNameThatIsTooLongIsRefusedWithItsLine() {
    assertThatThrownBy(() -> run("command: [true]\nfiles:\n  " + "é".repeat(128) + ": x"))
        .hasMessageContaining("s.yaml:3: The name")
        .hasMessageContaining("256 bytes");
  }

  @Test
  void mergeKeysFillInWhatAMapDoesNotSay() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("s.yaml"),
            """
            - &first {name: a, command: [true], depth: 1, reach: sticky, env: &env {A: x, B: x}}
            - &second {name: b, command: [true], depth: 2, jobs: 2}
            - <<: [*first, *second]
              name: c
              Reach: contents
              env: {B: y, <<: *env}
            """);
    assertThat(
            ScenarioFiles.read(List.of(file), Options.none(), note -> {}).get(2).options().toMap())
        .isEqualTo(
            Map.of(
                "name",
                List.of("c"),
                "depth",
                List.of("1"),
                "jobs",
                List.of("2"),
                "reach",
                List.of("contents"),
                "env",
                List.of("B=y", "A=x")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"stdin: names.txt", "stdin-text: \"{root}/log\\n\""})
  void theInputGoesToTheTargetInEachRunAndToNoOtherCommand(String input) throws IOException {
    Files.writeString(directory.resolve("names.txt"), "{root}/log\n");
    ScenarioReport report =
        run(
            """
            command: [sh, -c, 'read name && echo > "$name"']
            before: [sh, -c, '! read name']
            """
                + input);
    assertThat(report.reasons()).isEmpty();
    assertThat(Races.harms(report)).contains("error create");
  }

  @Test
  void anExpectedHarmCoversItsOwnCauseAndNoOther() throws IOException {
    String two =
        """
        files: {log: a, conf: b}
        reach: contents
        moves: symlink
        depth: 1
        command: [bash, -c, "echo >> $0/log\\nchmod 600 $0/conf", "{root}"]
        """;
    ScenarioReport report = run(two);
    assertThat(Races.harms(report)).contains("error create");
    assertThat(read(two + "expect: overwrite").surprise(report))
        .contains("another cause, with the harm \"attributes\"");
    ScenarioDefinition both = read(two + "expect: [overwrite, attributes]");
    assertThat(both.surprise(report)).isNull();
    assertThat(both.surprise(report.with(report.findings(), List.of("The budget ended."))))
        .contains("may have been missed. The budget ended.");
    assertThat(read(two + "expect: [overwrite, attributes, delete]").surprise(report))
        .contains("should be red with the harm \"delete\"");
  }

  private ScenarioDefinition read(String content) throws IOException {
    Path file = Files.writeString(directory.resolve("s.yaml"), content);
    return ScenarioFiles.read(List.of(file), Options.none(), note -> {}).get(0);
  }
}
