package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Words;
import java.io.File;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * Run a few lines of Python on {@code r}, the root, which holds {@code d/f}. {@code g} is a granted
 * directory.
 */
final class Python {
  private static final String PRELUDE =
      """
      import os, stat, sys, socket, shutil, errno
      from os import O_RDONLY as R, O_WRONLY as W, O_CREAT as C, O_EXCL as X, O_NOFOLLOW as N, O_DIRECTORY as D
      r, g, outside = sys.argv[1:]
      t = os.environ['TMPDIR']
      os.umask(0o22)
      def need(holds):
          if not holds: sys.exit(1)
      def pin(name='d'): return os.open(r + '/' + name, D | N)
      def fetch(name='f'): return os.read(os.open(name, N | os.O_NONBLOCK, dir_fd=d), 99)
      def make(path, mode=0o700):
          try: os.mkdir(path, mode)
          except FileExistsError: pass
      """;

  private Python() {}

  /** Take lines that are separated by "~". */
  static Scenario.Body running(String code) {
    Assumptions.assumeTrue(new File("/usr/bin/python3").canExecute(), "python3 is not installed");
    String prelude =
        code.contains("socket") || code.contains("shutil")
            ? PRELUDE
            : PRELUDE.replace("socket, shutil, ", "");
    return box -> {
      box.file("d/f", "trusted");
      box.race(
          Command.of(
              "/usr/bin/python3",
              "-ISc",
              prelude + code.replace('~', '\n'),
              "{root}",
              box.grant("g").toString(),
              "{outside}"));
    };
  }

  static ScenarioReport search(String code, String... options) {
    return Races.search(
        running(code),
        Stream.concat(Stream.of("jobs=2"), Stream.of(options)).toArray(String[]::new));
  }

  /**
   * Demand that a report is whole and has just these errors, as in "create read"; or with null,
   * none.
   */
  static void assertErrors(ScenarioReport report, String harms) {
    assertThat(report.reasons()).isEmpty();
    assertThat(Races.errors(report).stream().map(finding -> Words.of(finding.harm())).distinct())
        .as(
            "%s",
            Races.errors(report).stream()
                .map(finding -> finding.harm() + " by " + finding.example().schedule().label())
                .toList())
        .containsExactlyInAnyOrder(harms == null ? new String[0] : harms.split(" "));
  }
}
