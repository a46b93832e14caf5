package dev.swaprace.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Race Java code in a worker, published libraries among it. */
@Tag("slow")
class JavaTargetsIT {
  private static final String WALK =
      """
      public class Walk {
        public static void main(String[] arguments) throws IOException {
          try (var tree = Files.walk(Path.of(arguments[0]))) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList())
              Files.delete(path);
          }
        }
      }\
      """;

  private User user;

  @BeforeEach
  void logIn(@TempDir Path home) throws IOException {
    user = new User(home).file("fixture/tree/a", "a").file("fixture/tree/sub/b", "b");
  }

  private User.Result check(String method, String classPath, String... rest) throws Exception {
    return user.swaprace(
        Stream.concat(
                Stream.of(
                    "check",
                    "--fixture",
                    "fixture",
                    "--budget",
                    "5m",
                    "--class-path",
                    "classes:" + classPath,
                    "--java",
                    method),
                Stream.of(rest))
            .toArray(String[]::new));
  }

  private static String libraries(String... names) {
    return Stream.of(names)
        .map(name -> User.installed("libraries/" + name + ".jar"))
        .collect(joining(":"));
  }

  private User.Result springBoot(String version) throws Exception {
    String classPath =
        libraries("spring-boot-" + version + ".RELEASE", "spring-core-5.2.9.RELEASE");
    user.compile(
        "Server",
        classPath,
        """
        public class Server extends org.springframework.boot.web.server.AbstractConfigurableWebServerFactory {
          static void start() throws IOException { Files.writeString(new Server().createTempDir("tomcat").toPath().resolve("index.jsp"), "x"); }
        }\
        """);
    return check(
        "Server#start", classPath, "--reach", "sticky", "--jvm-arg", "-Djava.io.tmpdir={root}");
  }

  private void assertReplays(User.Result red, String... prefix) throws Exception {
    user.prefix.addAll(List.of(prefix));
    assertThat(
            user.swaprace("replay", "swaprace-report/report.json", "--times", "100")
                .expect(1)
                .out()
                .lines()
                .filter(line -> line.contains("100 of 100")))
        .hasSameSizeAs(red.errors());
    user.prefix.clear();
  }

  private void assertReplaysOnAnyCores(User.Result red) throws Exception {
    assertReplays(red);
    assertReplays(red, User.program("taskset"), "-c", "0");
  }

  @Tag("bulk")
  @Test
  void springBoot2210HasItsRaceAtTheMkdir() throws Exception {
    User.Result result = springBoot("2.2.10").expect(1);
    assertThat(result.harms()).contains("error create race");
    assertThat(result.errors())
        .allSatisfy(
            finding ->
                assertThat(finding.example().schedule().actions().get(0).before().operation())
                    .isEqualTo(Operation.MKDIR));
    assertReplaysOnAnyCores(result);
  }

  @Tag("bulk")
  @Test
  void springBoot2211IsGreen() throws Exception {
    assertThat(springBoot("2.2.11").expect(0).scenario().calls()).isPositive();
  }

  @Tag("bulk")
  @Test
  void junit412DeletesThroughALink() throws Exception {
    user.compile(
        "Rule",
        libraries("junit-4.12"),
        """
        public class Rule {
          static void use(File parent) throws IOException {
            var folder = new org.junit.rules.TemporaryFolder(parent);
            folder.create();
            new File(folder.newFolder("sub"), "a").createNewFile();
            folder.delete();
          }
        }\
        """);
    User.Result result = check("Rule#use", libraries("junit-4.12"), "--", "{root}").expect(1);
    assertThat(result.errors())
        .anyMatch(
            finding ->
                finding.harm() == Harm.DELETE
                    && finding.site().frames().get(0).method().equals("recursiveDelete"));
    assertReplaysOnAnyCores(result);
  }

  @Test
  @Tag("bulk")
  void aWalkThenDeleteNamesItsCheckAndUseLines() throws Exception {
    user.compile("Walk", ".", WALK);
    User.Result result = check("Walk", ".", "--", "{root}/tree").expect(1);
    assertThat(result.harms()).contains("error delete race");
    assertThat(result.out())
        .containsPattern("Walk.java:\\d +check")
        .containsPattern("Walk.java:6 +.*deleted <outside>/tree");
    assertReplaysOnAnyCores(result);
  }

  @Tag("bulk")
  @Test
  void aSecondCheckFallsOnlyAtDepthTwo() throws Exception {
    user.compile(
        "Twice",
        ".",
        """
        public class Twice {
          static void write(Path file) throws IOException {
            if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) throw new IOException();
            try (var out = Files.newOutputStream(file, StandardOpenOption.WRITE)) {
              if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) throw new IOException();
              out.write(1);
            }
          }
        }\
        """);
    user.file("fixture/f", "f");
    check("Twice#write", ".", "--depth", "1", "--", "{root}/f").expect(0);
    assertReplaysOnAnyCores(check("Twice#write", ".", "--", "{root}/f").expect(1));
  }

  @Test
  void guavaIsGreenAtDepthTwo() throws Exception {
    user.compile(
        "Secure",
        libraries("guava-32.0.1-jre"),
        "public class Secure { static void delete(Path tree) throws IOException {"
            + " com.google.common.io.MoreFiles.deleteRecursively(tree); } }");
    ScenarioReport report =
        check("Secure#delete", libraries("guava-32.0.1-jre"), "--", "{root}/tree")
            .expect(0)
            .scenario();
    assertThat(report.coverage().depth()).isEqualTo(2);
    assertThat(report.schedules()).isGreaterThan(50);
  }

  @Test
  @Tag("bulk")
  void oneProgramHasTheSameHarmsInAWorkerAndAsACommand() throws Exception {
    user.compile("Walk", ".", WALK).file("small/tree/a", "a");
    Set<String> inWorker =
        check("Walk", ".", "--fixture", "small", "--depth", "1", "--", "{root}/tree")
            .expect(1)
            .harms();
    assertThat(
            user.swaprace(
                    "check",
                    "--fixture",
                    "small",
                    "--depth",
                    "1",
                    "--budget",
                    "5m",
                    "--",
                    System.getProperty("java.home") + "/bin/java",
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    "{here}/classes",
                    "Walk",
                    "{root}/tree")
                .expect(1)
                .harms())
        .isEqualTo(inWorker);
  }

  @Test
  @Tag("bulk")
  void aWorkerThatExitsHangsOrRemembersIsReplaced() throws Exception {
    user.compile(
        "Odd",
        ".",
        """
        public class Odd {
          static boolean warm;
          static void exit(Path root) throws IOException { Files.writeString(root.resolve("f"), ""); System.exit(0); }
          static void spin(Path root) { while (true) { } }
          static void once(Path root) throws IOException { if (!warm) Files.writeString(root.resolve("f"), ""); warm = true; }
          static void idle(String root) { }
          static void hook(Path root) { Runtime.getRuntime().addShutdownHook(new Thread(() -> write(root.resolve("f")))); Files.exists(root); }
          static void helper(Path root) { if (!warm) write(root.resolve("f")); warm = true; write(root.resolve(UUID.randomUUID().toString())); }
          static void log(Path root) throws IOException { new java.util.logging.FileHandler(root + "/f").close(); }
          static void write(Path file) { try { Files.writeString(file, ""); } catch (IOException e) { throw new UncheckedIOException(e); } }
        }\
        """);
    List<String> methods = List.of("exit", "once", "hook", "helper", "log");
    for (String method : Boolean.getBoolean("bulk") ? methods : methods.subList(0, 3)) {
      assertThat(
              check("Odd#" + method, ".", "--moves", "symlink", "--depth", "1", "--", "{root}")
                  .expect(1)
                  .harms())
          .contains("error create planted");
    }
    assertThat(check("Odd#spin", ".", "--timeout", "500ms", "--", "{root}").expect(3).out())
        .contains("ran past the time-out");
    assertThat(check("Odd#idle", ".", "--", "{root}").expect(3).out())
        .contains("never touched the root");
  }

  @Test
  void theFuzzerPrintsItsSeedAndSaysThatItSampled() throws Exception {
    user.compile(
        "Safe",
        ".",
        "public class Safe { static void make(Path root) throws IOException {"
            + " Files.createDirectory(root.resolve(\"a\")); } }");
    User.Result result =
        user.swaprace(
                "fuzz",
                "--runs",
                "50",
                "--class-path",
                "classes",
                "--java",
                "Safe#make",
                "--",
                "{root}")
            .expect(0);
    assertThat(result.out())
        .containsIgnoringCase("sampled")
        .contains(result.scenario().coverage().sample().seed(), "50 runs");
  }
}
