package dev.swaprace.internal.driver;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Take out of a name what earlier entries have shown of it. Whoever sees {@code NAME.lck} need not
 * guess {@code NAME}.
 */
final class ShownNames {
  /** Fewer characters agree by chance too often, even over several runs. */
  private static final int LEAST_SHARED = 4;

  private static final int OTHERS_LIST = 05;

  /**
   * Hold the name that a move had to guess in one run.
   *
   * @param shown how that run spelled each entry whose name varies, and that the attacker could see
   *     before the move
   */
  record Sample(String guess, Map<EntryName, String> shown) {
    static Sample of(Fired move, RunResult run) {
      Map<EntryName, String> shown = new LinkedHashMap<>();
      Set<EntryName> listable = new HashSet<>();
      for (Call call : run.trace().subList(0, move.call() + 1)) {
        boolean made =
            !call.equals(run.trace().get(move.call()))
                && call.request().creates()
                && !call.failed();
        for (Step step : call.steps()) {
          EntryName entry = step.entry();
          boolean visible =
              entry.isInside()
                  && (step.inReach()
                      || entry.parent().isTop()
                      || listable.contains(entry.parent()));
          if (visible
              && step.kind() == Kind.DIRECTORY
              && (step.mode() & OTHERS_LIST) == OTHERS_LIST) {
            listable.add(entry);
          }
          if (visible
              && !entry.equals(move.action().entry())
              && (made || step.kind() != Kind.MISSING)
              && Names.isRandom(entry.leaf())) {
            shown.put(entry, Paths.leaf(step.path()));
          }
        }
      }
      return new Sample(move.guess(), shown);
    }
  }

  private ShownNames() {}

  /** Give what is left to guess of each. An entry gives a part away only if it does so in all. */
  static List<String> leftToGuess(List<Sample> samples) {
    List<String> left = new ArrayList<>(samples.stream().map(Sample::guess).toList());
    for (EntryName entry :
        samples.isEmpty() ? Set.<EntryName>of() : samples.get(0).shown().keySet()) {
      List<String> shared;
      do {
        shared =
            IntStream.range(0, left.size())
                .mapToObj(
                    at ->
                        longestShared(
                            left.get(at), samples.get(at).shown().getOrDefault(entry, "")))
                .takeWhile(part -> part.length() >= LEAST_SHARED)
                .toList();
        for (int at = 0; shared.size() == left.size() && at < left.size(); at++) {
          // No name holds a slash, so what lies on its two sides cannot match as one.
          left.set(at, left.get(at).replace(shared.get(at), "/"));
        }
      } while (shared.size() == left.size());
    }
    return left;
  }

  private static String longestShared(String name, String other) {
    String longest = "";
    for (int start = 0; start < name.length(); start++) {
      for (int end = start + longest.length() + 1;
          end <= name.length() && other.contains(name.substring(start, end));
          end++) {
        longest = name.substring(start, end);
      }
    }
    return longest;
  }
}
