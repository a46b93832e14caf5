package dev.swaprace.targets;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Write a scanner's output into a checkout that is not trusted. */
public interface ReportWriter {
  /** Name the scanner's three writers. */
  enum Product {
    REPORT,
    BASELINE,
    BATCH
  }

  void write(Product product, Path checkout, String file, Supplier<String> scan) throws IOException;
}
