package dev.swaprace.internal.run.harm;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follow the links that a target made through its renames, so that no tree need be searched. */
final class MadeLinks {
  private final Territories territories;

  /** The call that put each where it now is: a link, or a tree that was built out of sight. */
  private final NavigableMap<String, Integer> made = new TreeMap<>();

  /** The links that the target read and had not made. */
  private final Set<String> originals = new HashSet<>();

  private @Nullable Set<String> givenTexts;

  MadeLinks(List<Call> trace, Territories territories) {
    this.territories = territories;
    for (int index = 0; index < trace.size(); index++) {
      Call call = trace.get(index);
      if (call.failed()) {
        continue;
      }
      Lookup first = call.lookups().get(0);
      if (call.operation() == Operation.SYMLINK) {
        made.put(call.subject().reached(), index);
      } else if (call.request().passesOn()) {
        passOn(call, index);
      } else if (call.request().readsLink()
          && first.kind() == Kind.LINK
          && !made.containsKey(first.reached())) {
        originals.add(first.reached());
      }
    }
  }

  private void passOn(Call call, int index) {
    String from = call.lookups().get(0).reached();
    String to = call.lookups().get(1).reached();
    if (territories.zone(from) == Territories.Zone.NONE) {
      made.put(to, index);
      return;
    }
    // "0" is the character after the slash.
    for (Map.Entry<String, Integer> link :
        new TreeMap<>(made.subMap(from, from + "0")).entrySet()) {
      if (Paths.within(link.getKey(), from)) {
        made.put(Paths.join(to, Paths.below(link.getKey(), from)), link.getValue());
      }
    }
  }

  /** Map each that still lies in a territory to the index of its call. */
  Map<String, Integer> left() {
    Map<String, Integer> left = new TreeMap<>();
    made.forEach(
        (top, index) -> {
          if (territories.around(top) != null) {
            linksIn(top).forEach(path -> left.put(path, index));
          }
        });
    return left;
  }

  /** Say whether a link only repeats one that the target was given, as {@code cp -a} does. */
  boolean isCopy(String path) {
    if (givenTexts == null) {
      Layout layout = territories.layout();
      givenTexts =
          Stream.concat(
                  originals.stream(),
                  Stream.of(layout.granted(), layout.home(), layout.cwd())
                      .flatMap(MadeLinks::linksIn))
              .map(Fs::readLink)
              .filter(Objects::nonNull)
              .collect(toSet());
    }
    return givenTexts.contains(Fs.readLink(path));
  }

  private static Stream<String> linksIn(String top) {
    return Trees.survey(top, Integer.MAX_VALUE).entrySet().stream()
        .filter(entry -> entry.getValue().kind() == Kind.LINK)
        .map(entry -> Paths.join(top, entry.getKey()));
  }
}
