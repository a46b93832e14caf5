package dev.swaprace.internal.run;

import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Draw the territories and the decoys, a line for each entry, without touching a decoy. */
final class TreeDrawing {
  private static final int MAX_LINES = 24;

  private TreeDrawing() {}

  static List<String> of(Territories territories, Decoys decoys, Names names) {
    List<String> inside = new ArrayList<>();
    for (Territory territory : territories.all()) {
      String parent = Paths.parent(territory.directory());
      if (Fs.lstat(parent).isDirectory()) {
        Trees.survey(
                territory.directory(),
                Fixture.MAX_ENTRIES,
                name -> !territories.holds(territory, name))
            .forEach(
                (name, stat) ->
                    inside.add(
                        line(
                            territories,
                            names,
                            Paths.join(territory.directory(), name),
                            stat.kind())));
      } else {
        inside.add(line(territories, names, parent, Fs.lstat(parent).kind()));
      }
    }
    List<String> outside = new ArrayList<>();
    decoys
        .contents()
        .forEach(
            (path, kind) -> {
              if (!territories.name(path).isAncestor()) {
                outside.add(line(territories, names, path, kind));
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

  private static String line(Territories territories, Names names, String path, Kind kind) {
    return names.relabel(territories.show(path))
        + switch (kind) {
          case DIRECTORY -> "/";
          case LINK ->
              " -> "
                  + names.relabel(
                      territories.show(Objects.requireNonNullElse(Fs.readLink(path), "?")));
          case FIFO -> " (FIFO)";
          default -> "";
        };
  }
}
