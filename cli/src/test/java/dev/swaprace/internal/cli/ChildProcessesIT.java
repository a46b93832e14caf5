package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a worker JVM's children do is raced with what the JVM does. */
@Tag("slow")
class ChildProcessesIT {
  private static final String TOOLS =
      """
      public class Tools {
        static Process sh(String script, Path file) throws IOException { return new ProcessBuilder("sh", "-c", script, file.toString()).start(); }
        static void append(Path file) throws Exception { sh("[ -L $0 ] || echo x >> $0", file).waitFor(); }
        static void forget(Path file) throws Exception { sh("sleep 0.1; [ -L $0 ] || echo x >> $0", file); }
        static void exit(Path file) throws Exception { forget(file); System.exit(0); }
        static void linger(Path file) throws Exception { Files.exists(file); sh("sleep 60", file); }
        static void make(Path file) throws Exception { sh("mkdir $0.d", file).waitFor(); }
      }\
      """;

  private User user;

  @BeforeEach
  void logIn(@TempDir Path home) throws IOException {
    user = new User(home).file("fixture/log", "a").compile("Tools", ".", TOOLS);
  }

  private User.Result check(String method, String... options) throws Exception {
    return user.swaprace(
        ("check --fixture fixture --class-path classes --reach contents --moves symlink --depth 1"
                + (" --java Tools#" + method + " " + String.join(" ", options) + " -- {root}/log"))
            .split(" +"));
  }

  private static List<String> lines(User.Result result) {
    return result.errors().stream().map(finding -> finding.site().label()).distinct().toList();
  }

  @Test
  void aTestIsRedForTheChildOfProductionCodeAndNotForItsOwn() throws Exception {
    user.compile(
        "ToolsTest",
        user.home + "/classes:" + System.getProperty("java.class.path"),
        """
        class ToolsTest {
          @dev.swaprace.junit.Raced(options = {"moves=symlink", "depth=1"}) @org.junit.jupiter.api.Test
          void appends(@org.junit.jupiter.api.io.TempDir Path directory) throws Exception {
            Path log = directory.resolve("log");
            new ProcessBuilder("bash", "-c", "[ -L $0 ] || echo > $0; [ -L $0 ] || touch $0", log.toString()).directory(directory.toFile()).start().waitFor();
            Tools.append(log);
          }
        }\
        """);
    User.Result result = user.junit("-c=ToolsTest").expect(1);
    assertThat(result.out())
        .containsPattern("Edit +Tools.java:3, in sh")
        .contains("1 cause", "overwrites a file outside", "ToolsTest.java:7")
        .doesNotContain("ToolsTest.java:6", "touch", "<string>");
  }

  @Tag("bulk")
  @ParameterizedTest
  @ValueSource(strings = {"append", "forget", "exit"})
  void aMethodIsRedAtTheLineThatStartsItsChild(String method) throws Exception {
    User.Result result = check(method).expect(1);
    assertThat(result.harms()).contains("error overwrite race");
    assertThat(lines(result)).containsExactly("Tools.java:3");
  }

  @Tag("bulk")
  @Test
  void aSafeChildIsGreenAndOneThatLingersIsNot() throws Exception {
    assertThat(check("make").expect(0).scenario().calls()).isPositive();
    assertThat(check("linger", "--timeout", "1s").expect(3).out())
        .contains("left a process running");
  }
}
