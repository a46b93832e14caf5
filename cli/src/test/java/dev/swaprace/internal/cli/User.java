package dev.swaprace.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * Run the built distribution as a user would: unprivileged, from a copy outside the checkout, in a
 * directory of their own.
 */
final class User {
  record Result(int exit, String out, String err, Path directory) {
    ScenarioReport scenario() {
      return ReportJson.read(directory.resolve("swaprace-report/report.json")).scenarios().get(0);
    }

    List<Finding> errors() {
      return scenario().findings().stream()
          .filter(finding -> finding.severity() == Severity.ERROR)
          .toList();
    }

    /** List the findings but for audit flags, as in "error delete race". */
    Set<String> harms() {
      return scenario().findings().stream()
          .filter(finding -> finding.harm() != Harm.AUDIT)
          .map(
              finding ->
                  Words.of(finding.severity())
                      + " "
                      + Words.of(finding.harm())
                      + " "
                      + Words.of(finding.timing()))
          .collect(toSet());
    }

    Result expect(int code) {
      assertThat(exit).as(out + err).isEqualTo(code);
      return this;
    }
  }

  static final boolean ROOT = Syscall.GETEUID.call(0) == 0;

  /**
   * Archives the classes of a small search, as the checkout's launcher does, to shorten each start.
   */
  private static final String SHARE_CLASSES =
      """
      mkdir -p first/fixture/tree && cd first && : >fixture/tree/file
      SWAPRACE_OPTS=-XX:DumpLoadedClassList=classes ../swaprace/bin/swaprace check --fixture fixture -- rm -rf '{root}/tree' </dev/null
      "$JAVA_HOME/bin/java" -Xshare:dump -XX:SharedClassListFile=classes -XX:SharedArchiveFile=../classes.jsa -cp "${PWD%/*}"/swaprace/lib/swaprace-cli-*.jar
      """;

  private static final Path INSTALLED = install();

  final Path home;
  final Map<String, String> environment = new HashMap<>();
  final List<String> prefix = new ArrayList<>();
  boolean privileged;

  User(Path home) throws IOException {
    this.home = Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  private static Path install() {
    try {
      Path place =
          Files.setPosixFilePermissions(
              Files.createTempDirectory("swaprace install é"),
              PosixFilePermissions.fromString("rwxr-xr-x"));
      Runtime.getRuntime().addShutdownHook(new Thread(() -> Trees.remove(place.toString())));
      run(
          place,
          Map.of(),
          "cp",
          "-r",
          absolute("target/dist/swaprace"),
          absolute("target/libraries"),
          absolute("../examples"),
          ".");
      run(
          place,
          Map.of("JAVA_HOME", System.getProperty("java.home"), "LC_ALL", "C.UTF-8"),
          "sh",
          "-ec",
          SHARE_CLASSES);
      run(place, Map.of(), "chmod", "-R", "a+rX", ".");
      return place;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String absolute(String path) {
    return new File(path).getAbsolutePath();
  }

  /** Give a path among the distribution, the libraries and the examples. */
  static String installed(String path) {
    return INSTALLED.resolve(path).toString();
  }

  /** Give a program that .ci/tools installs, or skip the test. */
  static String tool(String path) {
    String tools = System.getenv("SWAPRACE_TOOLS");
    return program(tools == null ? "$SWAPRACE_TOOLS/" + path : tools + "/" + path);
  }

  static String program(String name) {
    Optional<String> found =
        (name.contains("/")
                ? Stream.of(name)
                : Stream.of(("/usr/bin:" + System.getenv("PATH")).split(":"))
                    .map(place -> place + "/" + name))
            .filter(path -> new File(path).exists())
            .findFirst();
    Assumptions.assumeTrue(
        found.isPresent(), name + " is not installed; see docs/architecture.md, under Tests");
    return found.get();
  }

  /** Run a step of the set-up, which must succeed. */
  static void run(Path directory, Map<String, String> environment, String... command)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  User file(String name, String content) throws IOException {
    Files.createDirectories(home.resolve(name).getParent());
    Files.writeString(home.resolve(name), content);
    return this;
  }

  /** Compile a class into "classes". */
  User compile(String name, String classPath, String source) throws IOException {
    file(
        name + ".java", "import java.io.*; import java.nio.file.*; import java.util.*;\n" + source);
    assertThat(
            javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-nowarn",
                    "--release",
                    "17",
                    "-cp",
                    classPath,
                    "-d",
                    home + "/classes",
                    home + "/" + name + ".java"))
        .isZero();
    return this;
  }

  /**
   * Compile the JUnit 4 class StoreTest with the code that it tests, and give the command to run
   * it.
   */
  String[] compileStoreTest(String source) throws IOException {
    String libraries =
        installed("libraries/junit-4.13.1.jar")
            + ":"
            + Stream.of(new File(installed("swaprace/lib")).listFiles())
                .map(File::getPath)
                .filter(jar -> jar.contains("/hamcrest"))
                .collect(Collectors.joining(":"));
    compile("StoreTest", libraries, source);
    Path tests = Files.createDirectories(home.resolve("target/test-classes"));
    Files.move(home.resolve("classes/StoreTest.class"), tests.resolve("StoreTest.class"));
    return new String[] {
      "java",
      "-cp",
      "target/test-classes:classes:" + libraries,
      "org.junit.runner.JUnitCore",
      "StoreTest"
    };
  }

  Process start(String... arguments) throws IOException {
    return start(installed("swaprace/bin/swaprace"), List.of(arguments));
  }

  Result shell(String script) throws IOException, InterruptedException {
    return finish(start("bash", List.of("-c", script)));
  }

  private Process start(String program, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(prefix);
    if (ROOT && !privileged) {
      command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    command.add(program);
    command.addAll(arguments);
    ProcessBuilder builder = builder(command);
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "PATH",
                "/usr/bin:/bin:/usr/sbin:" + System.getenv("PATH"),
                "SWAPRACE_ARCHIVE",
                installed("classes.jsa"),
                "HOME",
                home.toString(),
                "XDG_CACHE_HOME",
                Files.setPosixFilePermissions(
                        Files.createDirectories(INSTALLED.resolve("cache")),
                        PosixFilePermissions.fromString("rwxrwxrwx"))
                    .toString()));
    builder.environment().putAll(environment);
    return builder.start();
  }

  /** Start JUnit's own launcher on "classes", in a JVM with these flags. */
  Process startJunit(String selector, String... flags) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                "classes:" + System.getProperty("java.class.path")));
    command.addAll(List.of(flags));
    command.addAll(
        List.of(
            "org.junit.platform.console.ConsoleLauncher",
            "execute",
            "--disable-ansi-colors",
            selector));
    return builder(command).start();
  }

  Result junit(String selector, String... flags) throws IOException, InterruptedException {
    return finish(startJunit(selector, flags));
  }

  private ProcessBuilder builder(List<String> command) {
    return new ProcessBuilder(command)
        .directory(home.toFile())
        .redirectOutput(home.resolve("out.txt").toFile())
        .redirectError(home.resolve("err.txt").toFile());
  }

  Result finish(Process process) throws IOException, InterruptedException {
    return new Result(
        process.waitFor(),
        Files.readString(home.resolve("out.txt")),
        Files.readString(home.resolve("err.txt")),
        home);
  }

  Result swaprace(String... arguments) throws IOException, InterruptedException {
    return finish(start(arguments));
  }

  /** Give a PATH that holds some directories of tools, and then the system's. */
  static String pathWith(String... tools) {
    return Stream.concat(Stream.of(tools).map(User::tool), Stream.of("/usr/bin:/bin"))
        .collect(Collectors.joining(":"));
  }
}
