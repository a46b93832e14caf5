package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Timing;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A finding names its line in each language, and each caller of a helper is a finding of its own.
 */
@Tag("slow")
class StacksIT {
  @TempDir Path place;

  /**
   * Write a program into a checkout of its own, and build it. In a command, "@" stands for the
   * tools' directory.
   */
  private User checkOut(String name, TwoCallers program, String source, String build)
      throws Exception {
    Files.setPosixFilePermissions(place, PosixFilePermissions.fromString("rwxr-xr-x"));
    User user =
        new User(Files.createDirectory(place.resolve(name)))
            .file("fixture/a", "old")
            .file("fixture/b", "old")
            .file(".git/HEAD", "")
            .file("src/" + program.file, source);
    if (build != null) {
      User.run(
          user.home,
          Map.of(
              "GOCACHE",
              new File("target/go-cache").getAbsolutePath(),
              "GOTOOLCHAIN",
              "local",
              "CGO_ENABLED",
              "0"),
          words(build).toArray(String[]::new));
    }
    return user;
  }

  private static List<String> words(String command) {
    List<String> words = new ArrayList<>();
    for (String word : command.split(" ")) {
      Assumptions.assumeTrue(
          !word.startsWith("JDK25") || System.getenv("JDK25") != null, "JDK25 names no JDK");
      words.add(
          word.startsWith("@")
              ? User.tool(word.substring(1))
              : word.startsWith("JDK25")
                  ? word.replace("JDK25", System.getenv("JDK25"))
                  : word.startsWith("classes:@")
                      ? "{here}/classes:" + User.tool(word.substring("classes:@".length()))
                      : word);
    }
    if (words.get(0).matches("\\w[\\w+]*")) {
      words.set(0, User.program(words.get(0)));
    }
    return words;
  }

  private static User.Result check(User user, String command, String... options) throws Exception {
    return user.swaprace(
        Stream.of(
                List.of(
                    "check",
                    "--verbose",
                    "--name",
                    "app",
                    "--fixture",
                    "fixture",
                    "--reach",
                    "contents",
                    "--moves",
                    "symlink",
                    "--depth",
                    "1",
                    "--jobs",
                    "2",
                    "--budget",
                    "5m"),
                List.of(options),
                command.startsWith("--") ? List.<String>of() : List.of("--"),
                words(command),
                List.of("{root}"))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  private static List<Finding> overwrites(User.Result result) {
    return result.errors().stream().filter(finding -> finding.harm() == Harm.OVERWRITE).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PYTHON        |                                                | @python-3.9/bin/python {here}/src/app.py
          PYTHON        |                                                | env -i timeout 60 @python-newest/bin/python {here}/src/app.py
          NODE_PROMISES |                                                | @node-newest/bin/node {here}/src/app.mjs
          BASH          |                                                | bash {here}/src/app.sh
          GO            | @go/bin/go build -o app src/app.go             | ./app
          C             | gcc -g -o app src/app.c                        | ./app
          RUST          | rustc -g -o app src/app.rs                     | ./app
          JAVA          | javac -d classes src/App.java                  | JDK25/bin/java -cp {here}/classes App
          """)
  void eachCallerOfARacyHelperIsAFindingAtItsLine(TwoCallers program, String build, String command)
      throws Exception {
    User user = checkOut("one", program, program.source, build);
    User.Result result = check(user, command).expect(1);
    List<Finding> findings = overwrites(result);
    String use = program.at("USE", program.source);
    assertThat(findings)
        .as(result.out())
        .hasSize(2)
        .allSatisfy(
            finding -> {
              assertThat(finding.site().label()).isEqualTo(use);
              assertThat(finding.timing()).isEqualTo(Timing.RACE);
              assertThat(finding.fix()).containsPattern(program.fix);
            });
    assertThat(result.out())
        .contains(
            "RED, 1 cause,",
            "a guard is defeated",
            "Check   " + program.at("CHECK", program.source),
            "Use     " + use,
            "from " + program.at("FIRST", program.source),
            "from " + program.at("SECOND", program.source));
    assertThat(Files.readString(user.home.resolve("swaprace-report/report.sarif")))
        .contains("\"uri\": \"src/" + program.file + "\"", "\"startLine\": " + use.split(":")[1]);

    String moved = "\n\n" + program.source.replaceAll("(CHECK|FIRST)\n", "$1\n\n\n");
    User other =
        checkOut("two", program, moved, build).file("accepted", findings.get(0).id() + " known");
    User.Result again = check(other, command, "--accepted", "accepted").expect(1);
    assertThat(again.errors())
        .map(Finding::id)
        .containsExactlyInAnyOrderElementsOf(result.errors().stream().map(Finding::id).toList());
    assertThat(overwrites(again))
        .filteredOn(finding -> finding.accepted() == null)
        .singleElement()
        .satisfies(
            finding -> assertThat(finding.site().label()).isEqualTo(program.at("USE", moved)));
  }

  @Tag("bulk")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PYTHON        |                                                | /usr/bin/python3 -IS {here}/src/app.py
          PYTHON        |                                                | @python-after/bin/python {here}/src/app.py
          NODE          |                                                | @node-newest/bin/node {here}/src/app.cjs
          NODE          |                                                | node {here}/src/app.cjs
          NODE_PROMISES |                                                | node {here}/src/app.mjs
          NODE_STREAMS  |                                                | node {here}/src/app.cjs
          NODE_STREAMS  |                                                | @node-newest/bin/node {here}/src/app.cjs
          BASH_CHILD    |                                                | bash {here}/src/app.sh
          GO            | @go-1.22.3/bin/go build -trimpath -ldflags=-s -o app src/app.go | ./app
          C             | gcc -g -O2 -static -o app src/app.c            | ./app
          CPP           | g++ -std=c++17 -g -O2 -o app src/app.cpp       | ./app
          RUST          | rustc -g -O -o app src/app.rs                  | ./app
          JAVA          | javac -d classes src/App.java                  | java -cp {here}/classes App
          JAVA          | javac -d classes src/App.java                  | @jdk-21/lib/jvm/bin/java -cp {here}/classes App
          JAVA          | javac -d classes src/App.java                  | --class-path classes --java App --
          KOTLIN        | @kotlin/libexec/kotlin/bin/kotlinc -d classes src/App.kt | --class-path classes:@kotlin/libexec/kotlin/lib/kotlin-stdlib.jar --java AppKt --
          """)
  void soItIsWithOtherRuntimesAndBuilds(TwoCallers program, String build, String command)
      throws Exception {
    eachCallerOfARacyHelperIsAFindingAtItsLine(program, build, command);
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "@jdk-21/lib/jvm/bin/java", "JDK25/bin/java"})
  @Tag("bulk")
  void aJvmsCompiledFramesGiveTheSameLines(String java) throws Exception {
    TwoCallers program = TwoCallers.JAVA;
    String source = program.source;
    User user = checkOut("one", program, source, "javac -d classes src/App.java");
    User.Result result =
        check(
                user,
                java
                    + " -Xcomp -XX:TieredStopAtLevel=1 -XX:CompileCommand=quiet"
                    + " -XX:CompileCommand=compileonly,App::*"
                    + " -XX:CompileCommand=compileonly,java.nio.file.Files::* -cp {here}/classes"
                    + " App")
            .expect(1);
    assertThat(overwrites(result))
        .map(finding -> finding.site().frames().stream().map(Frame::label).toList())
        .containsExactlyInAnyOrder(
            List.of(program.at("USE", source), program.at("FIRST", source)),
            List.of(program.at("USE", source), program.at("SECOND", source)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NODE_PROMISES |                                    | node {here}/src/app.mjs
          C             | gcc -g -o app src/app.c            | ./app
          """)
  void readingStacksChangesNoCall(TwoCallers program, String build, String command)
      throws Exception {
    User user = checkOut("one", program, program.source, build);
    List<List<Object>> seen = new ArrayList<>();
    for (String option : List.of("--no-stacks", "--verbose")) {
      ScenarioReport report = check(user, command, option).expect(1).scenario();
      assertThat(report.findings().get(0).site().hasLine()).isEqualTo(option.equals("--verbose"));
      seen.add(
          List.of(
              report.calls(),
              report.schedules(),
              report.notes(),
              report.coverage().map().stream()
                  .map(row -> List.of(row.verb(), row.names(), row.cells()))
                  .toList()));
    }
    // The ids that the cells lead to come from the stacks.
    assertThat(seen.get(1))
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*findings")
        .isEqualTo(seen.get(0));
  }

  @Tag("bulk")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PYTHON        |                                    | /usr/bin/python3 {here}/src/app.py
          BASH_CHILD    |                                    | bash {here}/src/app.sh
          GO            | @go/bin/go build -o app src/app.go | ./app
          JAVA          | javac -d classes src/App.java      | java -cp {here}/classes App
          """)
  void norDoesItInTheOtherLanguages(TwoCallers program, String build, String command)
      throws Exception {
    readingStacksChangesNoCall(program, build, command);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          C    | gcc -s -o app src/app.c    | ./app                 |                                | app \\+0x\\p{XDigit}+ | build it with -g
          BASH |                            | dash {here}/src/app.sh |                               | dash                  | run the script with bash
          """)
  void withNoLineAFindingNamesItsProgramAndEntry(
      TwoCallers program, String build, String command, String flags, String label, String remedy)
      throws Exception {
    User user = checkOut("one", program, program.source, build);
    user.environment.put("SWAPRACE_OPTS", Objects.toString(flags, ""));
    User.Result result = check(user, command).expect(1);
    assertThat(overwrites(result))
        .hasSize(2)
        .allSatisfy(
            finding -> {
              assertThat(finding.site().label()).matches(label + ": open.*");
              assertThat(finding.fix()).containsPattern(program.fix);
            });
    assertThat(result.out()).contains(remedy);
    assertThat(user.home.resolve("swaprace-report/report.sarif"))
        .content()
        .doesNotContain("\"uri\": \"app\"");
    user.file("accepted", overwrites(result).get(0).id() + " known");
    assertThat(check(user, command, "--accepted", "accepted").expect(1).out())
        .containsPattern("this id covers every such call .* on <root>/[ab]\\.");
    assertThat(user.swaprace("doctor").expect(0).out())
        .contains(flags == null ? "name their lines" : "It would add the lines");
  }

  @Tag("bulk")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          C    | gcc -o app src/app.c       | ./app                 |                                | app save              | build it with -g
          RUST | rustc -o app src/app.rs    | ./app                 |                                | app app::save         | rustc -g
          C    | gcc -g -o app src/app.c    | ./app                 | -Dswaprace.libdw=libnone.so    | app                   | has no libdw
          """)
  void soItDoesForOtherBuilds(
      TwoCallers program, String build, String command, String flags, String label, String remedy)
      throws Exception {
    withNoLineAFindingNamesItsProgramAndEntry(program, build, command, flags, label, remedy);
  }

  @Test
  void aWrapperChangesNeitherTheLineNorTheFix() throws Exception {
    TwoCallers program = TwoCallers.PYTHON;
    User user =
        checkOut("one", program, program.source, null)
            .file("run.sh", "cd \"$(dirname \"$0\")/src\"\n/usr/bin/python3 app.py \"$1\"\ntrue\n");
    assertThat(overwrites(check(user, "bash {here}/run.sh").expect(1)))
        .hasSize(2)
        .allSatisfy(
            finding -> {
              assertThat(finding.site().own())
                  .map(Frame::label)
                  .startsWith(program.at("USE", program.source))
                  .endsWith("run.sh:2");
              assertThat(finding.fix()).contains("os.open");
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          BASH | bash | main() {~if true; then~{ echo; } > $1/a~fi~}~main $1                                         | app.sh:3
          BASH | bash | main() {~if true; then~{ echo; } > $1/a~{ echo; } > /dev/null~fi~}~main $1                   | app.sh:7
          BASH | bash | r=$1~~trap 'echo >$r/a' EXIT                                                                 | app.sh:3
          BASH | bash | r=$1~drop() {~echo > $r/a~}~trap drop EXIT                                                   | app.sh:3
          NODE | node | ~require('child_process').execFileSync('truncate', ['-s1', process.argv[2] + '/a'])          | app.cjs:2
          NODE | @node-newest/bin/node | ~require('child_process').exec('truncate -s1 ' + process.argv[2] + '/a')    | app.cjs:2
          """)
  @Tag("bulk")
  void aCallThatItsInterpreterMisplacesOrHandsOnHasItsLine(
      TwoCallers language, String interpreter, String source, String line) throws Exception {
    User user = checkOut("one", language, source.replace('~', '\n') + "\n", null);
    assertThat(overwrites(check(user, interpreter + " {here}/src/" + language.file).expect(1)))
        .singleElement()
        .extracting(finding -> finding.site().label())
        .isEqualTo(line);
  }

  @Test
  void aNodeThatRefusesTheScriptIsSearchedWithoutIt() throws Exception {
    User user = checkOut("one", TwoCallers.NODE, TwoCallers.NODE.source, null);
    assertThat(
            overwrites(
                check(
                        user,
                        "node --experimental-permission --allow-fs-read={here}"
                            + " --allow-fs-read={root} --allow-fs-write={root} {here}/src/app.cjs")
                    .expect(1)))
        .hasSize(2);
  }

  @Test
  void eachOfSeveralPythonThreadsHasItsOwnLineEachTime() throws Exception {
    String source =
        """
        import os, sys
        from concurrent.futures import ThreadPoolExecutor
        def a(): open(sys.argv[1] + "/a", "w").close()
        def b(): open(sys.argv[1] + "/b", "w").close()
        first, second = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        for pool in (first, second, first, second):
            pool.submit(os.path.exists, sys.argv[1] + "/a").result()
        first.submit(a).result()
        second.submit(b).result()
        """;
    User user = checkOut("threads", TwoCallers.PYTHON, source, null);

    assertThat(overwrites(check(user, "@pytest/bin/python {here}/src/app.py").expect(1)))
        .extracting(finding -> finding.site().label())
        .containsExactlyInAnyOrder("app.py:3", "app.py:4");
  }
}
