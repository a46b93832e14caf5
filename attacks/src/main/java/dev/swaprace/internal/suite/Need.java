package dev.swaprace.internal.suite;

import dev.swaprace.internal.model.call.Site;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hold some sites on one line, of which one is to be raced. */
final class Need {
  final Round round;
  final Object key;

  /** The first of those sites, and the line of production code that they share. */
  final Site site;

  final String line;
  final Set<String> sites = new LinkedHashSet<>();

  /** The episodes that could meet it, the cheapest first. */
  final Set<Candidate> candidates = new LinkedHashSet<>();

  /** Those that together make it needless, unless one of them cannot be met. */
  final Set<Need> standIns = new LinkedHashSet<>();

  /** The checks that come before its line, if it is about one way to that. */
  final Set<String> guards = new HashSet<>();

  int tries;

  /** What became of the site that has met it. */
  SiteOutcomes.@Nullable Outcome met;

  Need(Round round, Object key, Site site, String line) {
    this.round = round;
    this.key = key;
    this.site = site;
    this.line = line;
  }
}
