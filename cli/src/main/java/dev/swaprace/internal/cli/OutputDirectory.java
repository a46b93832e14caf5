package dev.swaprace.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.swaprace.internal.journal.ProcessId;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.render.AtomicFile;
import dev.swaprace.internal.render.ReportFiles;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Hold an output directory for one run, so that it never shows another run's verdict as this one's.
 * A run that finds it held goes on in a directory of its own inside it.
 */
final class OutputDirectory implements AutoCloseable {
  private static final String BESIDE = "run-";

  private final Path path;
  private final int lock;
  private final Set<String> othersAtStart;
  private final Map<Path, byte[]> earlier = new LinkedHashMap<>();

  OutputDirectory(Options options, Terminal terminal) {
    Path wanted = options.out();
    ReportFiles.prepare(wanted);
    // Reports can be merged on any system. There, and where locks fail, nothing is held.
    lock = hold(wanted);
    if (Errno.EAGAIN.is(lock)) {
      path = wanted.resolve(BESIDE + ProcessId.current().label());
      ReportFiles.prepare(path);
      terminal.error(
          "Another run is using "
              + shown(wanted)
              + ", so this one writes its reports to "
              + shown(path)
              + ". Give each run an --out of its own.");
    } else {
      path = wanted;
    }
    othersAtStart = others();
  }

  private static int hold(Path directory) {
    try {
      Arch.requireSupported();
      Arch.requireNative();
    } catch (UnsupportedSystemException e) {
      return -1;
    }
    int descriptor = Fs.open(Fs.CWD, directory.toString(), Fs.DIRECTORY, 0);
    long result = descriptor < 0 ? descriptor : Fs.lock(descriptor);
    if (result < 0) {
      Fs.close(descriptor);
      return (int) result;
    }
    return descriptor;
  }

  private Set<String> others() {
    String[] names = path.toFile().list((directory, name) -> name.matches(BESIDE + "\\d+-\\d+"));
    return new TreeSet<>(names == null ? List.of() : List.of(names));
  }

  Path path() {
    return path;
  }

  /** Take away the reports of the last run: they must not stand for this one if it is killed. */
  void clear() {
    try {
      for (Path file : ReportFiles.in(path)) {
        if (Files.isRegularFile(file, NOFOLLOW_LINKS) && Files.isReadable(file)) {
          earlier.put(file, Files.readAllBytes(file));
        }
      }
      ReportFiles.remove(path);
    } catch (IOException e) {
      throw ReportFiles.unwritable(path, e);
    }
  }

  /** Put them back, for a run that bad input stopped before it had any result. */
  void restore() {
    ReportFiles.requireOwn(path);
    try {
      for (Map.Entry<Path, byte[]> file : earlier.entrySet()) {
        AtomicFile.write(file.getKey(), new String(file.getValue(), UTF_8));
      }
    } catch (IOException e) {
      throw ReportFiles.unwritable(path, e);
    }
  }

  /** Add a note on each run that had to go elsewhere meanwhile. */
  Report noting(Report report) {
    List<String> notes = new ArrayList<>(report.notes());
    others().stream()
        .filter(name -> !othersAtStart.contains(name))
        .forEach(
            name ->
                notes.add(
                    "Another run was given this directory at the same time. Its result is not in"
                        + " this report, but in "
                        + shown(path.resolve(name))
                        + "."));
    return report.with(report.scenarios(), notes);
  }

  /** Write every format, and return the path of report.json as the user should see it. */
  Path write(Report report) {
    return shown(ReportFiles.write(report, path));
  }

  static Path shown(Path path) {
    Path here = Path.of("").toAbsolutePath();
    return path.startsWith(here) ? here.relativize(path) : path;
  }

  @Override
  public void close() {
    if (lock >= 0) {
      Fs.close(lock);
    }
  }
}
