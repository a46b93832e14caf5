package dev.swaprace.internal.systems;

import dev.swaprace.targets.ReportWriter;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Supplier;
import jnr.posix.FileStat;

/**
 * Write a scanner's output: safely for the products that were fixed, and with one plain open for
 * the rest.
 */
public record ScanWriter(Set<ReportWriter.Product> fixed, Set<Defence> defences)
    implements ReportWriter {
  @Override
  public void write(Product product, Path checkout, String file, Supplier<String> scan)
      throws IOException {
    if (fixed.contains(product)) {
      writeSafely(product, checkout, Path.of(file), scan);
      return;
    }
    Path path = checkout.resolve(file);
    // The baseline writer has no check at all, so no pair of calls gives it away.
    if (product != Product.BASELINE && Files.isDirectory(path)) {
      throw new FileSystemException(path.toString(), null, "Is a directory");
    }
    Files.writeString(path, scan.get());
  }

  private void writeSafely(Product product, Path checkout, Path file, Supplier<String> scan)
      throws IOException {
    if (file.isAbsolute() || file.normalize().startsWith("..")) {
      throw new AccessDeniedException(file.toString(), null, "Outside the checkout");
    }
    String name = file.getFileName().toString();
    try (Folder parent =
        Folder.pin(checkout, Folder.Naming.AT, defences)
            .walk(file.normalize().getParent(), 0, false)) {
      FileStat old = parent.stat(name);
      if (old != null && !old.isFile()) {
        throw new IOException("Not a regular file");
      }
      parent.replace(name, scan, product == Product.BASELINE ? old : null);
    } catch (IOException e) {
      throw new FileSystemException(checkout.resolve(file).toString(), null, e.getMessage());
    }
  }
}
