package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.system.text.Paths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follow a target's paths to where its territories really lie, which may be the private copy. */
public final class GroundWalks {
  private final Territories territories;
  private final Boundary boundary;
  private final Resolver plain;

  public GroundWalks(Territories territories, Boundary boundary, Resolver plain) {
    this.territories = territories;
    this.boundary = boundary;
    this.plain = plain;
  }

  /** Walk every path of a request, as {@link Resolver#walk(Request, int)} does. */
  public @Nullable List<Resolver.Walk> walk(Request request, int thread) {
    if (!territories.reachIntoCopy()) {
      return plain.walk(request, thread);
    }
    List<Resolver.Walk> walks = boundary.walk(request, thread);
    return walks == null ? null : walks.stream().map(this::placed).toList();
  }

  private Resolver.Walk placed(Resolver.Walk walk) {
    return new Resolver.Walk(
        walk.hops().stream()
            .map(hop -> new Resolver.Hop(placed(hop.path()), hop.role(), hop.stat()))
            .filter(hop -> Paths.within(hop.path(), territories.layout().base()))
            .toList(),
        placed(walk.named()),
        placed(walk.reached()),
        walk.kind(),
        walk.whole());
  }

  private String placed(String path) {
    String stored = boundary.stored(path);
    return territories.zone(stored) == Territories.Zone.NONE ? path : stored;
  }
}
