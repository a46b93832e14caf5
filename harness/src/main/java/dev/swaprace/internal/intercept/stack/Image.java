package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.ProcessMemory;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Know which programs and libraries one process has mapped, and where. */
final class Image {
  /** Hold a mapped file. Its own addresses lie so much higher in the process. */
  record Module(String name, Binary binary, long bias) {
    /** Give the address in the process of what the file exports, or 0. */
    long exported(String symbol) {
      long address = binary.elf.exported(symbol);
      return address == 0 ? 0 : address + bias;
    }
  }

  private record Mapping(long start, long end, long offset, String path) {}

  final ProcessMemory memory;
  final String directory;
  final String program;
  private final Binaries binaries;
  private final Predicate<String> readable;
  private final List<Mapping> mappings = new ArrayList<>();
  private final Map<Mapping, Optional<Module>> modules = new HashMap<>();
  private boolean missed;

  /** Take a test for the files whose reading would not be taken for the target's. */
  Image(int process, Binaries binaries, Predicate<String> readable) {
    this.readable = readable;
    this.binaries = binaries;
    memory = binaries.memory;
    directory = "/proc/" + process;
    program = Objects.requireNonNullElse(Fs.readLink(directory + "/exe"), "");
  }

  /** Read the mappings again, and say whether there are others now. */
  boolean refresh() {
    List<Mapping> before = List.copyOf(mappings);
    mappings.clear();
    missed = false;
    for (String line : Fs.text(directory + "/maps").split("\n")) {
      int modes = line.indexOf(' ') + 1;
      int path = line.indexOf('/');
      if (path > 0 && line.charAt(modes + 2) == 'x') {
        int dash = line.indexOf('-');
        mappings.add(
            new Mapping(
                Long.parseUnsignedLong(line, 0, dash, 16),
                Long.parseUnsignedLong(line, dash + 1, modes - 1, 16),
                Long.parseUnsignedLong(line, modes + 5, line.indexOf(' ', modes + 5), 16),
                line.substring(path)));
      }
    }
    return !mappings.equals(before);
  }

  @Nullable Module main() {
    return first(mapping -> mapping.path().equals(program));
  }

  /** Find a library by the start of its name. */
  @Nullable Module library(String prefix) {
    return first(mapping -> Paths.leaf(mapping.path()).startsWith(prefix));
  }

  @Nullable Module at(long address) {
    Module module = first(mapping -> address >= mapping.start() && address < mapping.end());
    missed |= module == null;
    return module;
  }

  /** Say whether an address has been asked for that lies in no known file. */
  boolean hasMissed() {
    return missed;
  }

  private @Nullable Module first(Predicate<Mapping> wanted) {
    for (Mapping mapping : mappings) {
      if (wanted.test(mapping)) {
        return modules.computeIfAbsent(mapping, this::load).orElse(null);
      }
    }
    return null;
  }

  private Optional<Module> load(Mapping mapping) {
    String name = Paths.leaf(mapping.path());
    // The program's own path may have been swapped by now.
    Binary binary =
        binaries.at(mapping.path().equals(program) ? directory + "/exe" : mapping.path(), name);
    return binary == null
        ? Optional.empty()
        : Optional.of(
            new Module(name, binary, mapping.start() - binary.elf.addressOf(mapping.offset())));
  }

  /**
   * Spell a script's path from {@code /}. Its process may have left the directory that it started
   * in.
   */
  String absolute(String path) {
    if (path.startsWith("/") || path.startsWith("<")) {
      return path;
    }
    Stream<String> started =
        Stream.of(Fs.text(directory + "/environ").split("\0"))
            .filter(variable -> variable.startsWith("PWD=/"))
            .map(variable -> variable.substring(4));
    return Stream.concat(Stream.ofNullable(Fs.readLink(directory + "/cwd")), started)
        .map(start -> Paths.join(start, path.replaceFirst("^(\\./)+", "")))
        .filter(whole -> Fs.stat(whole).kind() == Kind.FILE)
        .findFirst()
        .orElse(path);
  }

  boolean mayRead(String path) {
    return readable.test(path);
  }
}
