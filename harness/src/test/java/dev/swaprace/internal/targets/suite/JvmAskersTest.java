package dev.swaprace.internal.targets.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JvmAskersTest {
  @TempDir Path place;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | String other() { return ASK; }                                       | "given"
          true  |                                                                      | ASK
          false | static class Other { static String save() { return ASK; } }          | "given"
          true  | String at; void at(String to) { at = to; } void fill() { at(ASK); }  | at
          true  | interface I { String of(); } class A implements I { public String of() { return ASK; } } I any; | any.of()
          true  | static String other() { return ASK; }                                | other() + "/app"
          true  | static String kept = ASK;                                            | kept
          true  | static Map<?, String> all = null; void fill() { all.put(null, ASK); } | all.get(null)
          true  | Supplier<String> later = () -> ASK;                                  | later.get()
          true  | class Job { public String toString() { return ASK; } }               | List.of(new Job())
          true  | @Deprecated(since = "${java.io.tmpdir}/app") String injected;        | injected
          """)
  void aPathIsFollowedFromTheMethodThatAsksForIt(boolean held, String members, String path)
      throws IOException {
    Path source =
        Files.writeString(
            place.resolve("Store.java"),
            ("import java.util.*; import java.util.function.*; class Store { %s Object save() {"
                    + " return %s; } }")
                .formatted(members == null ? "" : members, path)
                .replace("ASK", "System.getProperty(\"java.io.tmpdir\")"));
    String classes = place.resolve("classes").toString();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-nowarn", "-d", classes, source.toString()))
        .isZero();

    JvmAskers askers = new JvmAskers(List.of(classes), "\"java.io.tmpdir\""::equals);

    assertThat(askers.mayHold("Store", "save")).isEqualTo(held);
  }

  @ParameterizedTest
  @CsvSource({
    "build/resources/main, true",
    "build/resources/test, false",
    "target/test-classes, false"
  })
  void onlyAResourceOfProductionCodeCanConfigureIt(String output, boolean held) throws IOException {
    Path resources = Files.createDirectories(place.resolve(output));
    Files.writeString(resources.resolve("app.properties"), "store=${java.io.tmpdir}/app");

    JvmAskers askers = new JvmAskers(List.of(resources.toString()), any -> false);

    assertThat(askers.mayHold("Store", "save")).isEqualTo(held);
  }
}
