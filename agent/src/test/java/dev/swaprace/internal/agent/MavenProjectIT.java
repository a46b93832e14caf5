package dev.swaprace.internal.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.ReportJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Run the built jar in real Maven builds of the project in {@code src/it}. */
@ParameterizedClass
@MethodSource("jdks")
class MavenProjectIT {
  private static final Path SAMPLES = Path.of("src/it");
  private static final List<String> IN_CACHE =
      List.of(
          "absolute-path Cache.java:15 x2",
          "follows-leaf Cache.java:15 x2",
          "absolute-path Cache.java:20 x1",
          "check-then-use Cache.java:20 x1");

  private final Path jdk;

  @TempDir Path project;

  MavenProjectIT(Path jdk) {
    this.jdk = jdk;
  }

  /** AgentIT runs on each JDK, and these builds do so only in bulk. */
  static List<Path> jdks() throws IOException {
    List<Path> all = List.copyOf(Launched.jdks());
    return Boolean.getBoolean("bulk") ? all : all.subList(all.size() - 1, all.size());
  }

  @BeforeEach
  void copyProject() throws IOException {
    try (Stream<Path> files = Files.walk(SAMPLES.resolve("cache"))) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, project.resolve(SAMPLES.resolve("cache").relativize(file)));
      }
    }
  }

  private void add(String extra, String directory) throws IOException {
    Files.copy(SAMPLES.resolve("extras").resolve(extra), project.resolve(directory).resolve(extra));
  }

  private Launched maven(int exit, String... arguments) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
                System.getProperty("maven.home") + "/bin/mvn",
                "-B",
                "test",
                "-Dmaven.repo.local=" + System.getProperty("maven.repository"),
                "-Djvm=" + jdk + "/bin/java",
                "-Dagent=" + Launched.AGENT,
                "-Dsurefire.runOrder=alphabetical"));
    command.addAll(List.of(arguments));
    Launched maven = Launched.start(project, command).exitsWith(exit);
    assertThat(maven.out()).doesNotContain("Corrupted");
    return maven;
  }

  private ScenarioReport audit() {
    return ReportJson.read(project.resolve("target/audit/report.json")).scenarios().get(0);
  }

  private List<String> flags() {
    assertThat(audit().reasons()).isEmpty();
    return audit().findings().stream()
        .map(finding -> finding.rule() + " " + finding.site().label() + " x" + finding.count())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"${swaprace} ${jacoco} ${mockito}", "${mockito} ${jacoco} ${swaprace}"})
  void itWorksBeforeAndAfterJacocoAndMockito(String agents) throws Exception {
    add("AMockTest.java", "src/test/java/example");
    assertThat(maven(0, "-Pother-agents", "-Dagents=" + agents).out())
        .contains("Tests run: 3, Failures: 0, Errors: 0");
    assertThat(flags()).containsExactlyInAnyOrderElementsOf(IN_CACHE);
    assertThat(audit().notes())
        .anyMatch(note -> note.matches(".*\\d+ calls? by the tests themselves.*"));
    assertThat(project.resolve("target/audit/report.md"))
        .content()
        .contains("example.Cache.evict, reached by the test example.EvictTest.");
    assertThat(project.resolve("target/jacoco.exec"))
        .content(ISO_8859_1)
        .contains("example/Cache")
        .doesNotContain("swaprace/internal");
  }

  @Test
  void twoForksWithAnOldByteBuddyMergeIntoOneReport() throws Exception {
    Launched maven = maven(0, "-Pold-byte-buddy", "-DforkCount=2", "-DreuseForks=false");
    assertThat(project.resolve("target/audit/jvms").toFile().list())
        .filteredOn(name -> name.endsWith(".json-seq"))
        .hasSize(2);
    assertThat(flags()).containsExactlyInAnyOrderElementsOf(IN_CACHE);
    assertThat(audit().notes())
        .singleElement()
        .asString()
        .containsPattern("\\d+ calls by build tools");
    assertThat(maven.out() + maven.err()).contains("4 audit flags");
  }

  @Test
  void raceTestsFireThroughTheAgentWithNothingAttached() throws Exception {
    add("CacheRaceTest.java", "src/test/java/example");
    Path pom = project.resolve("pom.xml");
    Files.writeString(
        pom, Files.readString(pom).replace("<!-- more dependencies -->", engineDependencies()));
    Launched maven =
        maven(
            1,
            "-Dagents=${swaprace} -XX:+DisableAttachMechanism --enable-native-access=ALL-UNNAMED");
    assertThat(maven.out())
        .contains("Tests run: 4, Failures: 1, Errors: 0", "deletes a file outside the root");
    assertThat(flags())
        .contains("absolute-path Cache.java:15 x2")
        .allMatch(flag -> flag.contains(" Cache.java:"));
  }

  /** Name the engine and its libraries by path, since this build has not installed them. */
  private static String engineDependencies() {
    StringBuilder xml = new StringBuilder();
    for (String jar : System.getProperty("java.class.path").split(":")) {
      if (jar.endsWith(".jar")
          && !jar.matches(".*/(org/junit|org/opentest4j|org/apache/maven)/.*")) {
        xml.append(
            "<dependency><groupId>local</groupId><artifactId>%s</artifactId><version>1</version><scope>system</scope><systemPath>%s</systemPath></dependency>"
                .formatted(Path.of(jar).getFileName(), jar));
      }
    }
    return xml.toString();
  }

  @Test
  void onTheModulePathNewFindingsFailTheBuild() throws Exception {
    add("module-info.java", "src/main/java");
    Launched maven = maven(1, "-Doptions=out=target/audit,fail-on=warning");
    assertThat(maven.out()).contains("Tests run: 2, Failures: 0, Errors: 0", "BUILD FAILURE");
    assertThat(project.resolve("target/surefire-reports/TEST-example.StoreTest.xml"))
        .content()
        .contains("jdk.module.path");
    assertThat(flags()).containsExactlyInAnyOrderElementsOf(IN_CACHE);
  }
}
