package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.model.Kind;
import java.util.List;

/**
 * Hold a call that a suite made when it ran as it is.
 *
 * @param paths what it named, as absolute paths
 * @param kinds what lay at each
 * @param temporary the index of a path in the tests' own temp directories, or -1
 */
public record Sighting(
    Request request, List<String> paths, List<Kind> kinds, int temporary, Site site) {}
