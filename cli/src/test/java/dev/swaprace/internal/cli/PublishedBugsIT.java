package dev.swaprace.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.model.Harm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Published bugs that only an attacker who follows the trace shows: red before their fix, and green
 * after it.
 */
@Tag("slow")
class PublishedBugsIT {
  private User user;

  @BeforeEach
  void logIn(@TempDir Path home) throws IOException {
    user = new User(home).file("fixture/tree/sub/a", "a");
  }

  private User.Result check(String options, String... command) throws Exception {
    return user.swaprace(
        Stream.of(("check --budget 5m --jobs 2 " + options).split(" "), command)
            .flatMap(Stream::of)
            .toArray(String[]::new));
  }

  private static String example(String name) {
    return User.installed("examples/published/" + name);
  }

  private static String libraries(String... names) {
    return Stream.of(names)
        .map(name -> User.installed("libraries/" + name + ".jar"))
        .collect(joining(":"));
  }

  /**
   * The fix compares paths as text (CVE-2025-59343), so in the root itself it still lets {outside}
   * through.
   */
  @ParameterizedTest
  @CsvSource({"2.1.1,/out,1", "2.1.2,/out,0", "2.1.2,'',1"})
  void tarFsWritesThroughALinkInItsArchive(String version, String directory, int exit)
      throws Exception {
    user.file(
        "tar.yaml",
        """
        before: [%s, '%s', '{granted}/in/a.tar', '{outside}/secret']
        command: [%s, '%s', '{granted}/in/a.tar', '{root}%s']
        env: {NODE_PATH: '%s'}
        grant: in
        trust: '**'
        expect-exit: any
        """
            .formatted(
                User.program("python3"),
                example("hostile_archive.py"),
                User.program("node"),
                example("extract-fs.cjs"),
                directory,
                User.tool("tar-fs-" + version + "/node_modules")));

    assertThat(
            user.swaprace("run", "tar.yaml")
                .expect(exit)
                .harms()
                .contains("error overwrite planted"))
        .isEqualTo(exit == 1);
  }

  @ParameterizedTest
  @CsvSource({"2025.3.28,1", "2025.7.1,0"})
  void theMcpFileServerChecksAPrefixWithoutItsSlash(String version, int exit) throws Exception {
    User.Result result =
        check(
            "--trust ** --stdin",
            example("write-secret.jsonl"),
            "--",
            User.program("node"),
            User.tool(
                "mcp-"
                    + version
                    + "/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"),
            "{root}");

    assertThat(result.expect(exit).harms().contains("error overwrite planted"))
        .isEqualTo(exit == 1);
  }

  @Tag("bulk")
  @ParameterizedTest
  @CsvSource({"before,1", "after,0"})
  void requestsTakesAnotherUsersFileForItsOwn(String version, int exit) throws Exception {
    User.run(
        user.home,
        Map.of(),
        User.program("python3"),
        "-m",
        "zipfile",
        "-c",
        "certs.zip",
        "fixture/tree/sub/a");
    User.Result result =
        check(
            "--",
            User.tool("python-" + version + "/bin/python"),
            example("zipped.py"),
            "{here}/certs.zip/a");

    assertThat(result.expect(exit).harms().contains("error adopt planted")).isEqualTo(exit == 1);
  }

  /** Both versions read through a link, so only this finding is compared. */
  @Tag("bulk")
  @ParameterizedTest
  @CsvSource({"before,true", "after,false"})
  void dotenvCopiesThroughALinkAfterExdev(String version, boolean found) throws Exception {
    user.file("fixture/.env", "A=1\n");
    User.Result result =
        check(
            "--fixture fixture --moves symlink,exdev --",
            User.tool("python-" + version + "/bin/python"),
            example("set_key.py"),
            "{root}/.env");

    assertThat(result.scenario().reasons()).isEmpty();
    assertThat(
            result.errors().stream()
                .anyMatch(
                    finding ->
                        finding.harm() == Harm.OVERWRITE
                            && finding.needs().contains("different file systems")))
        .isEqualTo(found);
  }

  @ParameterizedTest
  @CsvSource({"4.13,1", "4.13.1,0"})
  void junitsTemporaryFolderIsOpenToOthers(String version, int exit) throws Exception {
    user.compile(
        "Rule",
        libraries("junit-" + version),
        """
        public class Rule { static void use() throws IOException {
          var folder = new org.junit.rules.TemporaryFolder();
          folder.create(); folder.newFile("a"); folder.delete();
        } }\
        """);
    User.Result result =
        check(
            "--fail-on error,exposed --java Rule#use --class-path",
            "classes:" + libraries("junit-" + version));

    assertThat(result.expect(exit).harms())
        .isEqualTo(exit == 1 ? Set.of("warning exposed planted") : Set.of());
  }

  @Tag("bulk")
  @ParameterizedTest
  @CsvSource({"4.7.1,1", "4.8.0,0"})
  void plexusArchiverWritesThroughADanglingLink(String version, int exit) throws Exception {
    String classPath =
        libraries(
            "plexus-archiver-" + version,
            "plexus-io-3.4.1",
            "plexus-utils-3.5.1",
            "commons-compress-1.23.0",
            "commons-io-2.13.0",
            "slf4j-api-1.7.36");
    User.run(
        user.home,
        Map.of(),
        User.program("python3"),
        "-m",
        "zipfile",
        "-c",
        "one.zip",
        "fixture/tree/sub/a");
    user.compile(
        "Unzip",
        classPath,
        """
        public class Unzip { static void into(File zip, File directory) {
          var archiver = new org.codehaus.plexus.archiver.zip.ZipUnArchiver(zip);
          archiver.setDestDirectory(directory); archiver.extract();
        } }\
        """);
    User.Result result =
        check(
            "--fail-on planted --java Unzip#into --class-path",
            "classes:" + classPath,
            "--",
            "{here}/one.zip",
            "{root}");

    assertThat(result.expect(exit).harms().contains("error create planted")).isEqualTo(exit == 1);
  }

  @Tag("bulk")
  @ParameterizedTest
  @CsvSource({"5.22,1", "5.30,0"})
  void perlsRemoveTreeChangesAModeByPath(String version, int exit) throws Exception {
    User.Result result =
        user.swaprace(
            "fuzz",
            "--fixture",
            "fixture",
            "--seed",
            "1",
            "--runs",
            "1000",
            "--jobs",
            "2",
            "--budget",
            "5m",
            "--",
            User.tool("perl-" + version + "/bin/perl"),
            "-MFile::Path=remove_tree",
            "-e",
            "remove_tree($ARGV[0])",
            "{root}/tree");

    assertThat(result.expect(exit).harms().contains("error attributes race")).isEqualTo(exit == 1);
  }

  @ParameterizedTest
  @CsvSource({"false,1", "true,0"})
  void aWorkerSeesAnotherUsersDirectory(boolean checks, int exit) throws Exception {
    user.compile(
        "Cache",
        ".",
        """
        public class Cache { static void fill(String checks) throws IOException {
          Path directory = Path.of(System.getProperty("java.io.tmpdir"), "cache");
          directory.toFile().mkdir();
          if (Boolean.parseBoolean(checks) && !Files.getOwner(directory, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(Path.of("/proc/self")))) return;
          Files.createFile(directory.resolve("f"));
        } }\
        """);

    check("--java Cache#fill --class-path classes -- " + checks).expect(exit);
  }

  /** Only its owner can change a directory's mode, and the user here is not root. */
  @Test
  void aChmodThatMustSucceedIsACheckOfTheOwner() throws Exception {
    check("--moves squat --", "sh", "-c", "d=$TMPDIR/w; mkdir -p $d && chmod 700 $d && echo > $d/f")
        .expect(0);
    check("--moves squat --", "sh", "-c", "d=$TMPDIR/w; mkdir -p $d && chmod 700 $d; echo > $d/f")
        .expect(1);
  }
}
