package dev.swaprace.internal.judge;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.internal.system.text.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Name the source file of a site, and say whether {@code --follows-links} takes it in. */
final class SourceFiles {
  private static final int MAX_ENTRIES = 200_000;
  private static final Set<String> NO_SOURCES = Set.of(".git", "node_modules");

  private final String here;
  private final List<String> given;
  private final Map<String, Boolean> decided = new HashMap<>();

  SourceFiles(Options options) {
    here = options.here();
    given = options.all(Option.FOLLOWS_LINKS).stream().map(this::relative).toList();
  }

  /** Give the user's own nearest file; or with no line, the program. */
  String nameOf(Site site) {
    Site.Command command = site.command();
    return site.users()
        .or(site::line)
        .map(frame -> relative(frame.sourcePath()))
        .orElse(command == null ? site.label() : command.program());
  }

  boolean followLinks(Site site) {
    return !given.isEmpty()
        && (matches(
                nameOf(site), site.users().or(site::line).filter(SourceFiles::isJvms).isPresent())
            || site.line()
                .filter(frame -> matches(relative(frame.sourcePath()), isJvms(frame)))
                .isPresent());
  }

  private static boolean isJvms(Frame frame) {
    return frame.language() == null;
  }

  private boolean matches(String file, boolean belowSourceRoot) {
    return decided.computeIfAbsent(
        file,
        unused ->
            given.stream()
                .anyMatch(
                    glob ->
                        new Glob(glob).matchesFileOrAbove(file)
                            || (belowSourceRoot && matchesInProject(glob, file))));
  }

  /** A class says only its package, so the directories above that are looked for on the disk. */
  private boolean matchesInProject(String text, String inPackage) {
    Glob glob = new Glob(text);
    String start = text.replaceFirst("(^|/)[^/]*[*?].*", "").replaceFirst("^\\./", "");
    return Trees.survey(
            Paths.join(here, start.isEmpty() ? "." : start),
            MAX_ENTRIES,
            name -> NO_SOURCES.contains(Paths.leaf(name)))
        .keySet()
        .stream()
        .map(name -> start.isEmpty() ? name : Paths.join(start, name))
        .anyMatch(path -> ("/" + path).endsWith("/" + inPackage) && glob.matchesFileOrAbove(path));
  }

  /** A path outside the project is matched without its first slash. */
  private String relative(String path) {
    return Paths.within(path, here) && !path.equals(here)
        ? Paths.below(path, here)
        : path.replaceFirst("^/+", "");
  }
}
