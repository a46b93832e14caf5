package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Obstacle;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.run.sandbox.Ownership;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.LongPaths;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Say what the resolver's walks mean in one run: which entries they pass, in whose reach, and what
 * will stop the call.
 */
final class Lookups {
  private final Territories territories;
  private final Ownership ownership;
  private final Names names;
  private final Consumer<String> gap;
  private final boolean privileged = Fs.isPrivileged();
  private final Occurrences occurrences;
  private final Set<EntryName> existed = new HashSet<>();

  Lookups(
      Territories territories,
      Ownership ownership,
      Names names,
      Occurrences occurrences,
      Consumer<String> gap) {
    this.occurrences = occurrences;
    this.territories = territories;
    this.ownership = ownership;
    this.names = names;
    this.gap = gap;
  }

  /** Describe the paths of a new call. */
  List<Lookup> of(Request request, List<Resolver.Walk> walks, int thread) {
    List<Lookup> lookups = new ArrayList<>(2);
    for (int i = 0; i < walks.size(); i++) {
      EntryName name = names.stable(territories.name(walks.get(i).named()), thread);
      int occurrence = occurrences.next(request, name, walks.get(i).kind());
      lookups.add(lookup(name, occurrence, request, walks, i, thread));
    }
    return lookups;
  }

  /** Describe them again after a move. The call keeps its name. */
  void update(List<Lookup> lookups, Request request, List<Resolver.Walk> walks, int thread) {
    for (int i = 0; i < walks.size(); i++) {
      lookups.set(
          i, lookup(lookups.get(i).name(), lookups.get(i).occurrence(), request, walks, i, thread));
    }
  }

  private Lookup lookup(
      EntryName name,
      int occurrence,
      Request request,
      List<Resolver.Walk> walks,
      int index,
      int thread) {
    Resolver.Walk walk = walks.get(index);
    List<Step> steps = new ArrayList<>(walk.hops().size());
    for (Resolver.Hop hop : walk.hops()) {
      Step step = step(hop, thread);
      if (step != null) {
        steps.add(step);
      }
    }
    boolean outside = territories.zone(walk.reached()) == Territories.Zone.OUTSIDE;
    boolean confined = outside && request.flags().contains(Flag.CONFINED) && !steps.isEmpty();
    // The resolver does not look at what lies beyond the sandbox.
    boolean known =
        walks.stream().allMatch(each -> Paths.within(each.reached(), territories.layout().base()))
            || (request.operation() != Operation.RENAME
                && Paths.within(walk.reached(), territories.layout().base()));
    Obstacle obstacle =
        confined
            ? Obstacle.CONFINED
            : known ? Obstacle.of(request, walks, index, privileged) : Obstacle.NONE;
    return new Lookup(
        name,
        occurrence,
        walk.named(),
        walk.reached(),
        walk.kind(),
        walk.stat().inode(),
        outside && !confined,
        obstacle,
        steps);
  }

  private @Nullable Step step(Resolver.Hop hop, int thread) {
    Territories.Zone zone = territories.zone(hop.path());
    if (zone != Territories.Zone.REAL && zone != Territories.Zone.ASIDE) {
      return null;
    }
    EntryName raw = territories.name(hop.path());
    // The attacker has no reason to move its own second link, or a directory that it has put out of
    // the way.
    String leaf = Paths.leaf(hop.path());
    if (leaf.equals(Recipe.HOP)
        || leaf.startsWith(Territories.NEARBY)
        || raw.isBesideRoot()
        || (zone == Territories.Zone.ASIDE && raw.isAncestor())) {
      return null;
    }
    // No move can be made on such an entry.
    if (Fs.isTooLong(hop.path())
        && raw.leaf().length() < 256
        && (!LongPaths.canFollow(hop.path()) || ownership.reaches(raw, hop.path(), hop.stat()))) {
      gap.accept(
          "The target works on a path in the root that is too long for Linux to spell (4,095"
              + " bytes), so its calls there cannot be raced. Test it on a shallower tree.");
    }
    EntryName entry = names.stable(raw, thread);
    Stat stat = hop.stat();
    boolean top = entry.isTop() || entry.isAncestor();
    Role role =
        hop.role() == Role.CLIMBED || !top ? hop.role() : entry.isTop() ? Role.ROOT : Role.ANCESTOR;
    if (stat.exists() && Names.isRandom(entry.text())) {
      existed.add(entry);
    }
    return new Step(
        entry,
        hop.path(),
        role,
        stat.kind(),
        stat.mode(),
        stat.size() == 0,
        !(top && role == Role.CLIMBED) && ownership.reaches(entry, hop.path(), stat),
        Names.isRandom(entry.leaf()) && !existed.contains(entry),
        ownership.maker(hop.path(), stat));
  }
}
