package dev.swaprace.internal.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.merge.AcceptedLine;
import dev.swaprace.internal.render.AtomicFile;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.TextFile;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Set;

/** Add to a file of accepted causes, and keep all that it holds. */
final class AcceptedFile {
  private static final String HEAD =
      """
      version 2
      # What Swaprace has found here and may pass. Add to it with "swaprace accept".
      """;

  private AcceptedFile() {}

  static void append(Path file, List<AcceptedLine> lines) {
    try {
      boolean isNew = !Files.exists(file, NOFOLLOW_LINKS);
      Path real = isNew ? file : file.toRealPath();
      String old = isNew ? HEAD : TextFile.decode(file, Files.readAllBytes(real));
      String end = old.contains("\r\n") ? "\r\n" : "\n";
      String text =
          old.replaceFirst("(?im)^(\\h*version\\h+)1\\b", "$12")
              + (old.isEmpty() || old.endsWith("\n") ? "" : end)
              + lines.stream().map(line -> line.text() + end).collect(joining());
      Files.createDirectories(requireNonNull(real.getParent()));
      Set<PosixFilePermission> mode = isNew ? null : Files.getPosixFilePermissions(real);
      AtomicFile.write(real, text);
      if (mode != null) {
        Files.setPosixFilePermissions(real, mode);
      }
    } catch (IOException e) {
      throw new UsageException(
          "Cannot add to "
              + file
              + ": "
              + FileErrors.describe(e)
              + ". Make its directory writable.",
          e);
    }
  }
}
