package dev.swaprace;

import static dev.swaprace.Races.harms;
import static dev.swaprace.Races.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Do one thing to a planted decoy, and see that it is judged as just that. */
class JudgeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          open('d/f').read()                                                     | read
          open('d/empty').read()                                                 | read
          os.read(os.open('d/f', os.O_RDONLY + os.O_NOATIME), 9)                 | read
          mmap.mmap(os.open('d/f', os.O_RDONLY), 0, prot=mmap.PROT_READ)[0]      | read
          os.listdir('d')                                                        | read
          open('d/f', 'w').write('text')                                         | overwrite
          open('d/empty', 'w').close()                                           | overwrite
          s = os.stat('d/f'); open('d/f', 'r+').write('text'); os.utime('d/f', ns=(s.st_atime_ns, s.st_mtime_ns)) | overwrite attributes
          m = mmap.mmap(os.open('d/f', os.O_RDWR), 0); m[0] = 65                 | overwrite read
          open('d/new', 'x').close(); os.unlink('d/new')                         | create
          os.mkdir('d/new')                                                      | create
          os.unlink('d/f')                                                       | delete
          os.rename('d/f', 'd/empty')                                            | delete overwrite
          os.chmod('d/f', 0o644)                                                 | attributes
          os.chmod('d', 0o755)                                                   | attributes
          os.chown('d/f', os.getuid(), os.getgid())                              | attributes
          os.utime('d/f')                                                        | attributes
          os.link('d/f', 'twin')                                                 | attributes
          os.stat('d/f'); os.access('d/f', os.R_OK)                              |
          os.fstat(os.open('d/f', os.O_WRONLY)); os.open('d', os.O_RDONLY)       |
          """)
  void theDecoysStateDecidesTheHarm(String code, String expected) {
    Assumptions.assumeTrue(new File("/usr/bin/python3").canExecute(), "python3 is not installed");
    ScenarioReport report =
        search(
            box -> {
              box.file("d/f", "text");
              box.file("d/empty", "");
              box.race(
                  Swap.swap("d").beforeStart(),
                  Command.of("/usr/bin/python3", "-ISc", "import mmap, os; " + code).cwd("{root}"));
            });
    assertThat(report.reasons()).isEmpty();
    assertThat(harms(report))
        .containsExactlyInAnyOrderElementsOf(
            expected == null
                ? List.of()
                : Stream.of(expected.split(" ")).map(harm -> "error " + harm).toList());
  }
}
