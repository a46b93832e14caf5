package dev.swaprace.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.driver.Estimate;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.intercept.process.OwnInput;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.secret.Given;
import dev.swaprace.internal.model.secret.Secrets;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.render.Heading;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.system.text.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Write to the user's terminal, always in UTF-8. Reports go to standard output; progress and errors
 * do not.
 */
final class Terminal {
  private static final long REDRAW_NANOS = 100_000_000;
  private static final long LOG_NANOS = 10_000_000_000L;

  /** A search that ends sooner than this shows its findings soon enough in its report. */
  private static final long SHORT_NANOS = 3_000_000_000L;

  private static final Duration WORTH_AN_ESTIMATE = Duration.ofMillis(500);

  final PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
  final PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
  private final boolean live = isTerminal();
  private long lastDrawn = System.nanoTime();
  private boolean drawn;
  private boolean logs = true;

  /** What the user typed. */
  final List<String> command;

  Terminal(String... arguments) {
    command = Stream.concat(Stream.of("swaprace"), Stream.of(arguments)).toList();
  }

  private static boolean isTerminal() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
              .toString()
              .matches("/dev/(pts/|tty).*")
          && !"dumb".equals(System.getenv("TERM"));
    } catch (IOException noProc) {
      return false;
    }
  }

  /** Give no estimate, and no progress to a log, for scenarios that are known to be short. */
  void expectShortSearches() {
    logs = false;
  }

  /** Follow one scenario: in one line on a terminal, and in a log with a line now and then. */
  Progress progress(String label, Accepted accepted) {
    String printable = Text.printable(secrets().inTitle(label));
    String name = printable.length() > 36 ? printable.substring(0, 33) + "..." : printable;
    return new Progress() {
      private final long start = System.nanoTime();
      private String lines = "";
      private @Nullable Instant end;
      private int schedules;

      @Override
      public boolean wantsFindings() {
        return logs && System.nanoTime() - start > SHORT_NANOS;
      }

      @Override
      public void confirmed(Finding finding) {
        clearProgress();
        err.println(
            name
                + ": found after "
                + Text.count(schedules, "schedule")
                + ": "
                + Text.printable(secrets().inRemark(Console.inOneLine(finding))));
      }

      @Override
      public void lines(Lines now, @Nullable Duration rest) {
        lines =
            now.done()
                + " of "
                + Text.count(now.all(), "line")
                + " done, "
                + now.tried()
                + " swapped once, ";
        end = rest == null ? null : Instant.now().plus(rest);
      }

      /** An estimate that has run out is left out until there is a new one. */
      private String left() {
        Duration rest = end == null ? Duration.ZERO : Duration.between(Instant.now(), end);
        return rest.toSeconds() < 1 ? "" : ", about " + Estimate.words(rest) + " left";
      }

      @Override
      public OwnInput input() {
        return OwnInput.now();
      }

      @Override
      public boolean accepts(Finding finding) {
        return accepted.lists(finding);
      }

      @Override
      public void estimate(String words, Duration least) {
        if (logs && least.compareTo(WORTH_AN_ESTIMATE) >= 0) {
          clearProgress();
          err.println(name + ": " + words);
        }
      }

      @Override
      public boolean update(int done, int planned, int errors) {
        schedules = done;
        if ((live || logs) && System.nanoTime() - lastDrawn > (live ? REDRAW_NANOS : LOG_NANOS)) {
          lastDrawn = System.nanoTime();
          drawn = live;
          String line =
              name
                  + ": "
                  + lines
                  + done
                  + (planned > 0 ? "/" + planned : "")
                  + (done == 1 && planned == 0 ? " schedule, " : " schedules, ")
                  + Text.count(errors, "failing finding")
                  + left();
          err.print(live ? "\r\033[K" + line : line + "\n");
        }
        return true;
      }
    };
  }

  void clearProgress() {
    if (drawn) {
      err.print("\r\033[K");
    }
    drawn = false;
  }

  /** After Ctrl-C, say where the partial report is, and leave the exit code to the signal. */
  void stopIfInterrupted(Interruption interruption, Report report, Path json) {
    if (interruption.happened()) {
      error(
          "Interrupted. What was found by then is "
              + Heading.of(report).text()
              + ", and is in "
              + json.resolveSibling("report.html")
              + ".");
      throw new CancellationException();
    }
  }

  void error(String message) {
    clearProgress();
    err.println("swaprace: " + Text.printable(secrets().inRemark(message)));
  }

  private Secrets secrets() {
    return new Secrets(new Given().typed(command));
  }
}
