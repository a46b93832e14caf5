package dev.swaprace.internal.model.report;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.text.Text;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Name stacks in a way that holds in other checkouts, and after edits that only move lines. */
public final class StackNames {

  private static final Set<Language> SCRIPTS =
      Set.of(Language.PYTHON, Language.NODE, Language.SHELL);

  private final Map<String, SortedSet<Long>> places = new HashMap<>();
  private final LineKeys sources = new LineKeys();
  private final Map<String, String> byStack = new HashMap<>();
  private final Map<String, Integer> taken = new HashMap<>();

  private final boolean byBytecode;

  /**
   * Give names that do not depend on which calls a run made, since the test that reaches a site may
   * change.
   */
  public static StackNames forAnyTest() {
    return new StackNames(List.of(), true);
  }

  /** Take the sites of the clean run. */
  public StackNames(Collection<Site> known) {
    this(known, false);
  }

  private StackNames(Collection<Site> known, boolean byBytecode) {
    this.byBytecode = byBytecode;
    for (Site site : known) {
      site.own()
          .forEach(
              frame ->
                  places
                      .computeIfAbsent(frame.stableMethod(), method -> new TreeSet<>())
                      .add(place(frame)));
    }
  }

  private static long place(Frame frame) {
    return (long) frame.line() << 32 | Math.max(0, Objects.requireNonNullElse(frame.position(), 0));
  }

  /**
   * Digest a site with some further words. Two stacks never get one digest: where the clean run
   * knew neither and they look alike, the later is numbered.
   */
  public String digest(Site site, String... words) {
    String subject = String.join("\0", words);
    return byStack.computeIfAbsent(
        subject + site.stack(),
        unused -> {
          String name =
              Text.digest(
                  12,
                  subject,
                  site.operation(),
                  site.own().stream()
                      .filter(frame -> !frame.isOffset())
                      .map(this::name)
                      .collect(joining("\n")));
          int number = taken.merge(name, 1, Integer::sum);
          return number == 1 ? name : Text.digest(12, name, Integer.toString(number));
        });
  }

  private String name(Frame frame) {
    if (frame.line() == 0) {
      return frame.method();
    }
    if (byBytecode && frame.language() == null) {
      return frame.stableMethod() + "@" + frame.position();
    }
    SortedSet<Long> known = places.getOrDefault(frame.stableMethod(), new TreeSet<>());
    List<String> source =
        frame.path() != null && SCRIPTS.contains(frame.language())
            ? sources.linesOf(frame.path())
            : List.of();
    if (frame.line() > source.size()) {
      return frame.stableMethod() + " " + rank(known, place(frame));
    }
    // A script's source is always at hand, and its text depends on no fixture.
    String text = source.get(frame.line() - 1);
    long start = (long) frame.line() << 32;
    SortedSet<Long> onLine = new TreeSet<>(known.subSet(start, start + (1L << 32)));
    onLine.add(place(frame));
    return frame.stableMethod()
        + " "
        + text
        + " "
        + Collections.frequency(source.subList(0, frame.line()), text)
        + "/"
        + Collections.frequency(source, text)
        + " "
        + rank(onLine, place(frame));
  }

  /** The total is part of it, so that a call does not inherit the id of one that was deleted. */
  private static String rank(SortedSet<Long> known, long place) {
    return known.headSet(place).size() + (known.contains(place) ? "/" : "-/") + known.size();
  }
}
