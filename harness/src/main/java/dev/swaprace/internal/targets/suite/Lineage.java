package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.runner.TestProcess;
import dev.swaprace.model.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remember how each process under a command was started. It may later change its directory and its
 * title, and its program may be deleted.
 */
final class Lineage {
  private static final int MAX_ANCESTORS = 64;

  /** Hold one program that a process ran. */
  final class Started {
    /** What ran before it in its process, or else what started that process. */
    final @Nullable Started parent;

    final String program;
    final List<String> words;
    final String directory;
    final Map<String, String> environment = new LinkedHashMap<>();
    private @Nullable TestProcess again;

    private Started(int process, @Nullable Started parent) {
      this.parent = parent;
      String proc = "/proc/" + process;
      program = Objects.requireNonNullElse(Fs.readLink(proc + "/exe"), "");
      directory = Objects.requireNonNullElse(Fs.readLink(proc + "/cwd"), "/");
      words = List.of(Fs.text(proc + "/cmdline").replaceFirst("\0\\z", "").split("\0", -1));
      environment.putAll(Launch.environmentOf(proc));
    }

    /** List it and its ancestors, nearest first. */
    Stream<Started> andAbove() {
      return Stream.iterate(this, Objects::nonNull, each -> each.parent);
    }

    /** Say how to start it again. Ask while it runs, since a build deletes its temp files. */
    TestProcess again() {
      if (again == null) {
        List<String> command = new ArrayList<>(words);
        command.set(
            0, Paths.within(program, tmp) || program.contains("/go-build") ? kept() : asCalled());
        again = TestProcess.of(command, directory, environment);
      }
      return again;
    }

    /** A virtual environment's Python, or a program with several names, goes by its link. */
    private String asCalled() {
      try {
        String found = Launch.find(words.get(0), environment, directory);
        return Fs.stat(found).inode() == Fs.stat(program).inode() ? found : program;
      } catch (UsageException notByThatName) {
        return program;
      }
    }

    private String kept() {
      return copies.computeIfAbsent(
          program,
          unused -> {
            // Its name is the same in each run, whichever package is built first.
            String place = Text.digest(8, directory);
            int number = copiesIn.merge(place, 1, Integer::sum);
            Path copy = Path.of(keep, place + "-" + number, Paths.leaf(program));
            try {
              Files.createDirectories(copy.getParent());
              return Files.copy(Path.of(program), copy).toString();
            } catch (IOException gone) {
              // Its tests then fail to start, and are set aside.
              return program;
            }
          });
    }
  }

  private final String tmp;
  private final String keep;
  private final Map<String, String> copies = new HashMap<>();
  private final Map<String, Integer> copiesIn = new HashMap<>();
  private final Map<Integer, Integer> processes = new Recent<>();
  private final Map<Integer, Started> started = new Recent<>();
  private final Set<Integer> executing = new HashSet<>();

  /** Take the command's own TMPDIR, and a directory for copies of programs. */
  Lineage(String tmp, String keep) {
    this.tmp = tmp;
    this.keep = keep;
  }

  int processOf(int thread) {
    return processes.computeIfAbsent(thread, Fs::processOf);
  }

  /** Take each call. The first after an exec finds the new program as it was started. */
  void saw(Request request, int thread) {
    int process = processOf(thread);
    if (executing.remove(process)) {
      Started before = of(process).orElse(null);
      Started now = new Started(process, before);
      boolean failed =
          before != null && before.program.equals(now.program) && before.words.equals(now.words);
      if (!failed) {
        started.put(process, now);
      }
    }
    if (request.operation() == Operation.EXEC) {
      executing.add(process);
    }
  }

  /** A process that has made no exec runs its parent's program. */
  Optional<Started> of(int process) {
    return upFrom(process).mapToObj(started::get).filter(Objects::nonNull).findFirst();
  }

  /** List a process and its ancestors. */
  static IntStream upFrom(int process) {
    return Fs.upFrom(process).limit(MAX_ANCESTORS);
  }
}
