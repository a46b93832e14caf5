package dev.swaprace.internal.run;

import dev.swaprace.internal.options.Option;
import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.text.Glob;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import java.util.List;

/** Decide which entries the attacker can change. */
public final class Territory {
  private final Reach reach;
  private final List<Glob> trusted;

  public Territory(Options options) {
    reach = options.reach();
    trusted = options.all(Option.TRUST).stream().map(Glob::new).toList();
  }

  public Reach reach() {
    return reach;
  }

  public boolean trusts(String entry) {
    for (Glob glob : trusted) {
      if (glob.matches(entry)) {
        return true;
      }
    }
    return false;
  }

  /** Decide for one entry, given whether the attacker made it or a directory above it. */
  public boolean includes(String entry, Kind kind, boolean attackers) {
    if (trusts(entry)) {
      return false;
    }
    return switch (entry) {
      case ".." -> reach == Reach.ANCESTORS;
      case "." -> reach.compareTo(Reach.ROOT) >= 0;
      default ->
          reach != Reach.STICKY || attackers || (kind == Kind.MISSING && !entry.contains("/"));
    };
  }
}
