package dev.swaprace.internal.model.options;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** Read a class path as the {@code java} command does, and find what is missing from it. */
public record ClassPath(List<String> entries) {
  /** Read the option, with each entry made absolute. */
  public static ClassPath of(Options options) {
    return new ClassPath(
        options.all(Option.CLASS_PATH).stream()
            .flatMap(path -> Stream.of(path.split(":")))
            .map(
                entry ->
                    entry.startsWith("{root}") || entry.startsWith("{granted}")
                        ? entry
                        : options.absolute(entry))
            .toList());
  }

  /** List the entries that do not exist. Those in the sandbox are not known yet. */
  public List<String> missing() {
    return entries.stream()
        .filter(
            entry -> entry.startsWith("/") && !new File(entry.replaceFirst("/\\*$", "")).exists())
        .toList();
  }

  /** Say also which jars cannot be read. That takes time, so it is for after a failure. */
  public String diagnosis() {
    for (String entry : entries) {
      if (new File(entry).isFile()) {
        try {
          new ZipFile(entry).close();
        } catch (IOException e) {
          return "The class path names "
              + entry
              + ", which cannot be read as a jar ("
              + e.getMessage()
              + "). Build or download it again.";
        }
      }
    }
    return complaint();
  }

  /** Say what is missing, with the remedy; or nothing. */
  public String complaint() {
    List<String> missing = missing();
    return missing.isEmpty()
        ? ""
        : "The class path names "
            + String.join(" and ", missing)
            + (missing.size() == 1 ? ", which does" : ", which do")
            + " not exist. Build what is missing, or correct --class-path.";
  }
}
