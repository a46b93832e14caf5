package dev.swaprace.internal.migration;

import dev.swaprace.internal.model.call.Site;
import org.jspecify.annotations.Nullable;

/**
 * Hold what the earlier schemes made a finding's cause of.
 *
 * @param kind the harm's key, or an audit rule
 * @param bug the digest of that at its site
 * @param check what tells races at that site apart, or null if no move came in mid-run
 */
public record Found(String kind, Site site, String bug, @Nullable String check) {}
