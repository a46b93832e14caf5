package dev.swaprace.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.swaprace.internal.render.ReportFiles;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.internal.report.Report;
import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.internal.text.Text;
import dev.swaprace.internal.text.UsageException;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Gather the scenarios of one build in one report, however many JVMs and engines run them. */
final class BuildReport {
  private BuildReport() {}

  static synchronized void add(List<ScenarioReport> fresh, Path out) {
    try (FileChannel marker =
        FileChannel.open(
            out.resolve(".build"),
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            NOFOLLOW_LINKS)) {
      marker.lock();
      ByteBuffer last = ByteBuffer.allocate(128);
      marker.read(last, 0);
      ByteBuffer build = ByteBuffer.wrap(build().getBytes(UTF_8));
      Map<String, ScenarioReport> all = new LinkedHashMap<>();
      Path json = out.resolve("report.json");
      if (last.flip().equals(build) && Files.exists(json)) {
        ReportJson.read(json).scenarios().forEach(scenario -> all.put(scenario.label(), scenario));
      }
      boolean changed = false;
      for (ScenarioReport scenario : fresh) {
        // A parameterised test checks many times under one name, and its worst result must stay.
        ScenarioReport earlier = all.get(scenario.label());
        if (earlier == null
            || (earlier.verdict() != Verdict.RED && scenario.verdict() != Verdict.GREEN)) {
          all.put(scenario.label(), scenario);
          changed = true;
        }
      }
      if (changed) {
        ReportFiles.write(Report.of(List.copyOf(all.values())), out);
      }
      marker.truncate(0).write(build, 0);
    } catch (IOException e) {
      throw new UsageException(
          "Cannot write the reports in "
              + out
              + " ("
              + Text.summary(e)
              + "). Set swaprace.out to a directory that you can write to.",
          e);
    }
  }

  /** Identify the build: Maven's JVM where Surefire forked this one, and else this one. */
  private static String build() {
    ProcessHandle owner = ProcessHandle.current();
    if (System.getProperty("sun.java.command", "").contains("surefire")) {
      owner =
          Stream.iterate(
                  owner.parent(),
                  Optional::isPresent,
                  process -> process.flatMap(ProcessHandle::parent))
              .flatMap(Optional::stream)
              .filter(process -> process.info().command().orElse("").endsWith("/java"))
              .findFirst()
              .orElse(owner);
    }
    return owner.pid() + " " + owner.info().startInstant().map(Instant::getEpochSecond).orElse(0L);
  }
}
