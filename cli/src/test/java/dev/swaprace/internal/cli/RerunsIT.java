package dev.swaprace.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Suite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A test runs again as its build ran it, so that a healthy one is not set aside. */
@Tag("slow")
class RerunsIT {
  private static final String STORE =
      """
      package example;
      import java.nio.file.*;
      public class Store {
        public static void save(Path file) throws Exception {
          if (Files.isSymbolicLink(file)) return;
          Files.write(file, new byte[0]);
        }
      }
      """;

  private static final String SAVES =
      """
      java.nio.file.Path directory = java.nio.file.Files.createTempDirectory("t");
      Store.save(java.nio.file.Files.createFile(directory.resolve("f")));
      """;

  private static final String OTHER = "System.out.println(\"another test ran\");";
  private static final String JUPITER = dependency("org.junit.jupiter", "junit-jupiter", "5.14.5");
  private static final String JUNIT4 = dependency("junit", "junit", "4.13.2");

  @TempDir Path place;
  private User user;

  @BeforeEach
  void moveIn() throws IOException {
    user = new User(place);
  }

  private User.Result race(String... command) throws Exception {
    return user.swaprace(
        Stream.concat(Stream.of("test", "--moves", "symlink", "--"), Stream.of(command))
            .toArray(String[]::new));
  }

  private static void racedAll(User.Result result, int sites) {
    Suite suite = result.scenario().coverage().suite();
    assertThat(suite.sites())
        .as(result.out())
        .hasSize(sites)
        .allMatch(site -> site.state() == Suite.State.RACED);
    assertThat(result.out()).doesNotContain("Set aside");
    assertThat(result.scenario().reasons()).isEmpty();
  }

  private void replaysAlone(User.Result red) throws Exception {
    Finding finding = red.errors().get(0);
    User.Result replay = user.swaprace("replay", "swaprace-report/report.json", finding.id());
    assertThat(red.out() + red.err()).contains("another test ran");
    assertThat(replay.expect(1).out() + replay.err())
        .contains("Finding " + finding.id())
        .doesNotContain("another test ran", "exited with");
  }

  @Test
  void pytestKeepsItsGroupsSubtestsAndPath() throws Exception {
    user.file(
            "src/store.py",
            """
            import os
            def grouped(path):
                os.path.lexists(path)
            def partly(path):
                os.path.lexists(path)
            """)
        .file(
            "test_store.py",
            """
            import pytest, store
            @pytest.mark.xdist_group("a")
            def test_grouped(tmp_path):
                store.grouped(tmp_path / "f")
            def test_partly(tmp_path, subtests):
                with subtests.test():
                    pytest.skip()
                store.partly(tmp_path / "f")
            """)
        .file(
            "Makefile",
            "test:\n\tPYTHONPATH=src %s -q -p no:cacheprovider -n1 --dist loadgroup\n"
                .formatted(User.tool("pytest/bin/pytest")));
    racedAll(race(User.program("make")).expect(0), 2);
  }

  @Test
  @Tag("bulk")
  void aPytestIdMayDifferBetweenRuns() throws Exception {
    user.file(
            "store.py",
            """
            import os
            def save(path):
                if not os.path.islink(path):
                    open(path, "w").close()
            """)
        .file(
            "test_store.py",
            """
            import os, pytest, store
            @pytest.mark.parametrize("word", [c + os.urandom(8).hex() for c in "ab"])
            def test_saves(tmp_path, word):
                if word[0] == "a":
                    print("another test ran")
                else:
                    (tmp_path / "f").touch()
                    store.save(tmp_path / "f")
            """);
    User.Result red =
        race("env", "PYTHONPATH=.", User.tool("pytest/bin/pytest"), "-qsp", "no:cacheprovider");
    racedAll(red.expect(1), 2);
    replaysAlone(red);
  }

  @Test
  @Tag("bulk")
  void nodeKeepsItsFlagsAndOptions() throws Exception {
    user.file("store.js", "exports.ask = (path) => require('fs').existsSync(path);\n")
        .file("first.js", "globalThis.loaded = true;\n")
        .file(
            "store.test.js",
            """
            const test = require("node:test"), store = require("./store");
            test("asks", async (t) => {
              require("assert")(loaded);
              setInterval(() => {}, 1000);
              store.ask(require("fs").mkdtempSync(require("os").tmpdir() + "/t") + "/f");
              await t.test("broken", () => { throw new Error("it is not skipped"); });
            });
            """);
    racedAll(
        race(
                "env",
                "NODE_OPTIONS=--require ./first.js",
                User.tool("node-newest/bin/node"),
                "--test",
                "--test-force-exit",
                "--test-skip-pattern",
                "broken",
                "--experimental-test-coverage",
                "--test-coverage-include",
                "store.js")
            .expect(0),
        1);
  }

  private static String junitJars() {
    return Stream.of(System.getProperty("java.class.path").split(":"))
        .filter(jar -> jar.matches(".*/org/(junit|opentest4j|apiguardian)/.*"))
        .collect(joining(" "));
  }

  @Test
  @Tag("bulk")
  void aJvmKeepsItsParametersPropertiesAndModulesAndAnOldJavacRuns() throws Exception {
    User.run(place, Map.of(), "sh", "-c", "mkdir -m777 lib tmp && cp " + junitJars() + " lib");
    user.file("Store.java", STORE)
        .file(
            "StoreTest.java",
            """
            package example;
            import org.junit.jupiter.api.*;
            public class StoreTest {
              public static void main(String[] words) {
                System.setProperty("jdk.late", "set");
                // As a flag, this would keep a JVM from starting.
                System.setProperty("java.system.class.loader", "Missing");
                org.junit.platform.console.ConsoleLauncher.main(words);
              }
              boolean shared;
              @BeforeAll void needsOneInstance() { shared = true; }
              @Test void other() { %s }
              @Test void saves() throws Exception {
                Assertions.assertEquals("set", System.getProperty("jdk.late"));
                Class.forName("jdk.incubator.vector.IntVector");
                %s
              }
            }
            """
                .formatted(OTHER, SAVES))
        .file(
            "build.sh",
            """
            mkdir -p target/classes target/test-classes
            path='target/classes:target/test-classes:lib/*'
            %1$s -d target/classes Store.java
            %1$s -d target/test-classes -cp "$path" StoreTest.java
            JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 "$JAVA_HOME/bin/java" -cp "$path" \\
              -Djava.io.tmpdir="$PWD/tmp" --add-modules jdk.incubator.vector example.StoreTest \\
              execute -c example.StoreTest --config junit.jupiter.testinstance.lifecycle.default=per_class
            """
                .formatted(User.tool("jdk-8/bin/javac")));
    User.Result red = race("sh", "-e", "build.sh").expect(1);
    racedAll(red, 2);
    replaysAlone(red);
  }

  @Test
  void testsOnAnOldJdkPassAndAreNamedAsNotRaced() throws Exception {
    User.Result result =
        race(
            User.tool("jdk-8/bin/java"),
            "-cp",
            User.installed("libraries/junit-4.13.1.jar") + ":" + User.installed("swaprace/lib/*"),
            "org.junit.runner.JUnitCore");
    assertThat(result.expect(3).out()).contains("OK (0 tests)");
    assertThat(result.scenario().reasons())
        .singleElement()
        .asString()
        .startsWith("Tests ran on Java 1.8");
  }

  private static String dependency(String group, String name, String version) {
    return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>"
        .formatted(group, name, version);
  }

  private static String plugin(String name, String version, String rest) {
    return "<plugin><artifactId>maven-%s-plugin</artifactId><version>%s</version>%s</plugin>"
        .formatted(name, version, rest);
  }

  private static String pom(String name, String body) {
    return """
    <project><modelVersion>4.0.0</modelVersion>
    <groupId>example</groupId><artifactId>%s</artifactId><version>1</version>
    <properties><maven.compiler.release>8</maven.compiler.release></properties>%s</project>
    """
        .formatted(name, body);
  }

  private void module(String name, String dependencies, String plugins) throws IOException {
    // The builds use the caches of whoever runs these tests.
    user.privileged = true;
    user.file(
            name + "/pom.xml",
            pom(
                name.equals(".") ? "only" : name,
                "<dependencies>%s</dependencies><build><plugins>%s%s</plugins></build>"
                    .formatted(dependencies, plugin("compiler", "3.16.0", ""), plugins)))
        .file(name + "/src/main/java/example/Store.java", STORE);
  }

  private void test(String module, String name, String annotations, String body)
      throws IOException {
    user.file(
        module + "/src/test/java/example/" + name + ".java",
        "package example;\n%s public class %s {\n%s}\n".formatted(annotations, name, body));
  }

  private User.Result maven(String goal) throws Exception {
    user.environment.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    return race(User.program("mvn"), "-B", "-ntp", goal);
  }

  @Test
  @Tag("bulk")
  void failsafeKeepsItsOwnSettingsInAReplay() throws Exception {
    module(
        ".",
        JUPITER,
        plugin("surefire", "3.5.6", "")
            + plugin(
                "failsafe",
                "3.5.6",
                """
                <executions><execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution></executions>
                <configuration>
                  <classesDirectory>target/classes</classesDirectory>
                  <systemPropertyVariables><java.given>yes</java.given></systemPropertyVariables>
                  <properties><configurationParameters>
                    junit.jupiter.conditions.deactivate=*DisabledCondition
                  </configurationParameters></properties>
                </configuration>
                """));
    String other = "@org.junit.jupiter.api.Test void other() { " + OTHER + " }";
    test(".", "OtherTest", "", other);
    test(".", "OtherIT", "", other);
    test(
        ".",
        "StoreIT",
        "import org.junit.jupiter.api.*;",
        """
        @Disabled @Test void saves() throws Exception {
          Assertions.assertEquals("yes", System.getProperty("java.given"));
          %s
        }
        """
            .formatted(SAVES));
    User.Result red = maven("verify").expect(1);
    racedAll(red, 2);
    replaysAlone(red);
  }

  @Test
  @Tag("bulk")
  void anOldSurefireReplaysOneTestOfASuite() throws Exception {
    module(
        ".",
        JUNIT4,
        plugin(
            "surefire",
            "2.12.4",
            "<configuration><includes><include>**/All.java</include></includes></configuration>"));
    test(
        ".",
        "All",
        "import org.junit.runners.Suite; @org.junit.runner.RunWith(Suite.class)"
            + " @Suite.SuiteClasses({StoreTest.class, OldTest.class})",
        "");
    user.file(
        "src/test/java/example/OldTest.java",
        "package example; public class OldTest extends junit.framework.TestCase {"
            + " public void testOther() { %s } }".formatted(OTHER));
    test(
        ".",
        "StoreTest",
        "import org.junit.Test;",
        "@Test public void other() { %s } @Test public void saves() throws Exception { %s }"
            .formatted(OTHER, SAVES));
    User.Result red = maven("test").expect(1);
    racedAll(red, 2);
    replaysAlone(red);
  }

  @Test
  @Tag("bulk")
  void testNgKeepsTheParametersOfItsXml() throws Exception {
    module(
        ".",
        dependency("org.testng", "testng", "7.5.1"),
        plugin(
            "surefire",
            "3.5.3",
            "<configuration><suiteXmlFiles><file>testng.xml</file></suiteXmlFiles></configuration>"));
    user.file(
        "testng.xml",
        """
        <!DOCTYPE suite SYSTEM "https://testng.org/testng-1.0.dtd">
        <suite name="all"><parameter name="a" value="suite"/><parameter name="b" value="suite"/>
          <test name="first"><classes><class name="example.OtherTest"/></classes></test>
          <test name="second"><parameter name="b" value="test"/><classes>
            <class name="example.StoreTest"><parameter name="c" value="class"/></class>
          </classes></test>
        </suite>
        """);
    String imports = "import org.testng.annotations.*;";
    test(".", "OtherTest", imports, "@Test public void other() { " + OTHER + " }");
    test(
        ".",
        "StoreTest",
        imports,
        """
        @Test @Parameters({"a", "b", "c"}) public void saves(String a, String b, String c) throws Exception {
          org.testng.Assert.assertEquals(a + " " + b + " " + c, "suite test class");
          %s
        }
        """
            .formatted(SAVES));
    User.Result red = maven("test").expect(1);
    racedAll(red, 2);
    replaysAlone(red);
  }

  @Test
  @Tag("bulk")
  void mavenGoesOnAfterFailuresAndNoneIsLost() throws Exception {
    String surefire = plugin("surefire", "3.5.3", "");
    String fails = "{ throw new IllegalStateException(); }";
    user.file(
        "pom.xml",
        pom(
            "all",
            "<packaging>pom</packaging><modules><module>a</module><module>b</module><module>c</module></modules>"));
    module("a", JUPITER, surefire);
    test(
        "a",
        "ATest",
        "import org.junit.jupiter.api.*;",
        "@BeforeAll static void before() " + fails + " @Test void never() {}");
    module("b", JUNIT4, surefire);
    test(
        "b",
        "BTest",
        "import org.junit.*;",
        "@AfterClass public static void after() " + fails + " @Test public void passes() {}");
    module(
        "c",
        dependency("org.testng", "testng", "7.5.1")
            + dependency("example", "b", "1")
                .replace(
                    "</version>",
                    "</version><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"),
        surefire);
    test(
        "c",
        "CTest",
        "import org.testng.annotations.*;",
        """
        @DataProvider Object[][] rows() { return new Object[][] {{true}, {false}}; }
        @Test(dataProvider = "rows") public void half(boolean row) { assert row; }
        @Test public void saves() throws Exception { %s }
        """
            .formatted(SAVES));
    test(
        "c",
        "DTest",
        "import org.testng.annotations.*;",
        "@AfterClass public void after() " + fails + " @Test public void passes() {}");
    User.Result red = maven("test").expect(1);
    assertThat(red.out()).contains("Raced 2 of the 2", "fails by itself, in 4 tests");

    // With a goal that publishes, a module whose tests fail must go no further.
    assertThat(BuildSwitches.ofMaven(List.of("verify", "deploy"), null))
        .containsExactly("--fail-at-end");
  }

  @Test
  @Tag("bulk")
  void aJvmThatNeverStartsIsNotIgnored() throws Exception {
    module(
        ".",
        JUNIT4,
        plugin(
            "surefire", "2.22.2", "<configuration><argLine>-XX:+Wrong</argLine></configuration>"));
    test(".", "ATest", "", "@org.junit.Test public void passes() {}");
    assertThat(maven("test").expect(3).out()).contains("BUILD SUCCESS", "Maven reports a failure");
  }

  @Test
  @Tag("bulk")
  void theProcessWithWhichSurefireWatchesMavenIsNoTests() throws Exception {
    module(".", JUNIT4, plugin("surefire", "2.22.2", ""));
    test(
        ".",
        "ATest",
        "@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)",
        """
        static boolean saved;
        @org.junit.Test public void saves() throws Exception { %s saved = true; }
        @org.junit.Test public void waits() throws Exception { assert saved; new java.util.concurrent.CountDownLatch(1).await(3, java.util.concurrent.TimeUnit.SECONDS); }
        """
            .formatted(SAVES));

    racedAll(maven("test").expect(1), 2);
  }

  @Test
  @Tag("bulk")
  void gradleGoesOnAfterAFailure() throws Exception {
    user.privileged = true;
    user.file("settings.gradle", "include 'a', 'b'\n")
        .file(
            "build.gradle",
            """
            subprojects {
              apply plugin: 'java'
              repositories { mavenCentral() }
              dependencies { testImplementation 'junit:junit:4.13.2' }
            }
            project(':b') { test.mustRunAfter ':a:test' }
            """);
    test("a", "ATest", "", "@org.junit.Test public void fails() { assert false; }");
    test("b", "BTest", "", "@org.junit.Test public void passes() {}");
    User.Result result = race(User.tool("gradle/bin/gradle"), "--no-daemon", "test").expect(3);
    assertThat(result.scenario().coverage().suite().tests()).isEqualTo(2);
    assertThat(result.scenario().reasons())
        .anyMatch(reason -> reason.startsWith("The command exited with 1"))
        .noneMatch(reason -> reason.contains("nothing was raced"));
  }
}
