package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Hold a call that a test, or the code under it, made with no attack.
 *
 * @param paths what it named, as absolute paths
 * @param kinds what lay at each
 * @param temporary the index of a path in the tests' own temp directories, or -1
 */
public record Sighting(
    Request request, List<String> paths, List<Kind> kinds, int temporary, Site site) {
  /** Describe a call from its walks, given the real path of its process's own TMPDIR. */
  static Sighting of(
      Request request, List<Resolver.Walk> walks, List<Kind> kinds, String tmp, Site site) {
    List<String> paths = walks.stream().map(Resolver.Walk::named).toList();
    return new Sighting(
        request,
        paths,
        kinds,
        IntStream.range(0, paths.size())
            .filter(i -> Paths.within(paths.get(i), tmp) && !paths.get(i).equals(tmp))
            .max()
            .orElse(-1),
        site);
  }

  int last() {
    return paths.size() - 1;
  }
}
