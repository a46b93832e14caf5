package dev.swaprace.internal.project;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Excerpt;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.model.Harm;
import java.io.File;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Cut out the source around the check, the use and the harm of a finding. */
final class Excerpts {
  private static final int AROUND = 3;

  private final SourceTree tree;
  private final Map<File, SourceFile> files = new HashMap<>();

  Excerpts(String directory) {
    tree = new SourceTree(directory);
  }

  /** A call in a library is shown there, and in the user's own code that led to it. */
  List<Excerpt> of(Finding finding) {
    Map<File, Set<Excerpt.Mark>> marks = new LinkedHashMap<>();
    BiConsumer<Site, Example.Part> mark =
        (site, part) ->
            Stream.concat(site.line().stream(), site.users().stream())
                .forEach(
                    frame ->
                        file(frame)
                            .ifPresent(
                                file ->
                                    marks
                                        .computeIfAbsent(file, unused -> new LinkedHashSet<>())
                                        .add(new Excerpt.Mark(frame.line(), part))));
    boolean shown = false;
    for (Example.Event event : finding.example().timeline()) {
      Site site = event.site();
      // An audit's timeline may go on into a library, below the line that is flagged.
      if (site != null
          && event.part() != Example.Part.STEP
          && (finding.harm() != Harm.AUDIT || event.part() == Example.Part.CHECK)) {
        mark.accept(site, event.part());
        shown |= event.part() != Example.Part.CHECK && site.line().equals(finding.site().line());
      }
    }
    if (!shown) {
      mark.accept(finding.site(), Example.Part.USE);
    }
    List<Excerpt> excerpts = new ArrayList<>();
    marks.forEach((file, its) -> cut(read(file), its, excerpts));
    return List.copyOf(excerpts);
  }

  private Optional<File> file(Frame frame) {
    return tree.file(frame)
        .filter(file -> frame.line() <= read(file).lines().size())
        .filter(
            file ->
                frame.path() == null
                    || new File(frame.path()).exists()
                    || read(file).mayHold(frame));
  }

  private SourceFile read(File file) {
    return files.computeIfAbsent(file, unused -> SourceFile.read(tree.name(file), file));
  }

  /** Lines that lie close together share one excerpt. */
  private static void cut(SourceFile file, Set<Excerpt.Mark> marks, List<Excerpt> excerpts) {
    List<Excerpt.Mark> sorted =
        marks.stream().sorted(Comparator.comparingInt(Excerpt.Mark::line)).toList();
    int from = 0;
    for (int to = 1; to <= sorted.size(); to++) {
      int last = sorted.get(to - 1).line();
      if (to == sorted.size() || sorted.get(to).line() - last > 2 * AROUND + 2) {
        int first = Math.max(1, sorted.get(from).line() - AROUND);
        excerpts.add(
            new Excerpt(
                file.name(),
                first,
                file.between(first, last + AROUND),
                List.copyOf(sorted.subList(from, to))));
        from = to;
      }
    }
  }
}
