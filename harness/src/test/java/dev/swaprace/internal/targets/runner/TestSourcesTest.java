package dev.swaprace.internal.targets.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.fix.Language;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestSourcesTest {
  @TempDir Path project;

  /** Write a file, and list the lines that count as tests' while that very file's test runs. */
  private List<Integer> testLines(Language language, String name, String text) throws IOException {
    Path file = project.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    TestSources sources = new TestSources(project.toString());
    return IntStream.rangeClosed(1, (int) text.lines().count())
        .filter(
            line ->
                sources.holds(Frame.in(language, file.toString(), "f", line, 1), file.toString()))
        .boxed()
        .toList();
  }

  @Test
  void rustsTestsEndWhereTheirItemDoes() throws IOException {
    assertThat(
            testLines(
                Language.RUST,
                "src/lib.rs",
                """
                #[cfg(test)]
                use std::fs;
                fn before<'a>(x: &'a str) {} // #[test]
                #[cfg(all(unix, test))]
                mod tests {
                    fn braces() { ('}', "\\"}", r#""}"#); } /* } */
                }
                #[cfg(not(test))]
                fn after() {}
                #[tokio::test(flavor = "current_thread")]
                async fn alone() {}
                #[cfg(any(test, feature = "x"))]
                fn shipped() {}
                """))
        .containsExactly(1, 2, 4, 5, 6, 7, 10, 11);
  }

  @Test
  void aRustModuleThatIsDeclaredForTestsIsTheirsWithAllBelowIt() throws IOException {
    assertThat(
            testLines(Language.RUST, "src/lib.rs", "#[cfg(test)]\npub mod support;\nmod store;\n"))
        .containsExactly(1, 2);
    assertThat(testLines(Language.RUST, "src/support/files.rs", "fn f() {}\n")).containsExactly(1);
    assertThat(testLines(Language.RUST, "src/store.rs", "fn f() {}\n")).isEmpty();
  }

  @Test
  void aGoFileWithAFunctionThatTakesATestHoldsHelpers() throws IOException {
    assertThat(
            testLines(
                Language.GO, "files.go", "func Dir(t testing.TB) { write() }\nfunc write() {}\n"))
        .containsExactly(1, 2);
    assertThat(testLines(Language.GO, "save.go", "func Save() { if testing.Testing() {} }\n"))
        .isEmpty();
  }

  @Test
  void codeThatIsLoadedByWayOfTheTestsDirectoryIsNotTheirs() {
    TestSources sources = new TestSources("/project");
    assertThat(
            Stream.of(
                    "tests/../store.py", "tests/./unit/../../lib/store.py", "lib/../tests/files.py")
                .map(
                    path ->
                        sources.holds(
                            Frame.in(Language.PYTHON, "/project/" + path, "f", 1, 0), "")))
        .containsExactly(false, false, true);
  }

  @Test
  void vitestsTestsInASourceFileLeaveTheRestProductionCode() throws IOException {
    assertThat(testLines(Language.NODE, "save.ts", "save();\nif (import.meta.vitest) {\n}\n"))
        .containsExactly(2, 3);
  }

  @Test
  void theHelpersBesideAPackagesSpecsAreTestCode() throws IOException {
    for (String name :
        List.of(
            "package.json",
            "spec/unit/copy.spec.ts",
            "src/spec/parse.spec.ts",
            "other/package.json",
            "other/spec/parse.ts")) {
      Files.createDirectories(project.resolve(name).getParent());
      Files.createFile(project.resolve(name));
    }
    TestSources sources = new TestSources(project.toString());

    assertThat(
            Stream.of("spec/helper.ts", "src/spec/parse.ts", "other/spec/parse.ts")
                .filter(name -> sources.isTestFile(project + "/" + name)))
        .containsExactly("spec/helper.ts");
  }
}
