package dev.swaprace.internal.render;

import dev.swaprace.internal.model.report.Report;
import java.nio.file.Path;

/** Render a report as the text of one file. */
interface Format {
  String fileName();

  String render(Report report, Path reportJson);
}
