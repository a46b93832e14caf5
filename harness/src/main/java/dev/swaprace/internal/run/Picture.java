package dev.swaprace.internal.run;

import dev.swaprace.internal.judge.Decoys;
import dev.swaprace.internal.linux.Fs;
import dev.swaprace.internal.sandbox.Fixture;
import dev.swaprace.internal.sandbox.Layout;
import dev.swaprace.internal.sandbox.Trees;
import dev.swaprace.internal.text.Paths;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Draw the root and the decoys, a line for each entry, without touching a decoy. */
final class Picture {
  private static final int MAX_LINES = 24;

  private Picture() {}

  static List<String> of(Layout layout, Decoys decoys, Names names) {
    List<String> inside = new ArrayList<>();
    if (Fs.lstat(layout.parent()).isDirectory()) {
      Trees.survey(layout.root(), Fixture.MAX_ENTRIES)
          .forEach(
              (name, stat) ->
                  inside.add(line(layout, names, Paths.join(layout.root(), name), stat.kind())));
    } else {
      inside.add(line(layout, names, layout.parent(), Fs.lstat(layout.parent()).kind()));
    }
    List<String> outside = new ArrayList<>();
    decoys
        .contents()
        .forEach(
            (path, kind) -> {
              if (!layout.name(path).equals("..")) {
                outside.add(line(layout, names, path, kind));
              }
            });
    List<String> lines = cut(inside);
    lines.addAll(cut(outside));
    return lines;
  }

  /** Keep the first lines, and past them the links, which are what a move makes. */
  private static List<String> cut(List<String> all) {
    List<String> kept = new ArrayList<>();
    for (String line : all) {
      if (kept.size() < MAX_LINES || (line.contains(" -> ") && kept.size() < 2 * MAX_LINES)) {
        kept.add(line);
      }
    }
    if (kept.size() < all.size()) {
      kept.add("... and " + (all.size() - kept.size()) + " more");
    }
    return kept;
  }

  private static String line(Layout layout, Names names, String path, Kind kind) {
    return names.relabel(layout.show(path))
        + switch (kind) {
          case DIRECTORY -> "/";
          case LINK ->
              " -> "
                  + names.relabel(layout.show(Objects.requireNonNullElse(Fs.readLink(path), "?")));
          case FIFO -> " (FIFO)";
          default -> "";
        };
  }
}
