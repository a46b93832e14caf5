package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.run.sandbox.Lane;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keep the servers of one job, and start one anew when it has gone or cannot serve again. */
public final class Servers implements AutoCloseable {
  private static final class Slot {
    /** Each server's stacks are read on a thread of its own. */
    final Binaries binaries = new Binaries();

    @Nullable LivingServer server;
    int run;
  }

  private final Map<ServerSpec, Slot> slots = new HashMap<>();
  private final Pace pace;
  private @Nullable String stray;

  public Servers(Pace pace) {
    this.pace = pace;
  }

  /** Give the server for this run, which may have failed to get ready. */
  LivingServer get(ServerSpec spec, Lane lane, CallHandler handler) {
    Slot slot = slots.computeIfAbsent(spec, unused -> new Slot());
    LivingServer server = slot.server;
    boolean sameRun = slot.run == lane.run();
    slot.run = lane.run();
    slots.values().stream().filter(other -> other.run < lane.run() - 1).forEach(this::discard);
    slots.values().removeIf(other -> other.run < lane.run() - 1);
    if (server == null
        || !(sameRun ? server.failure != null || server.resident.isAlive() : server.lasts())) {
      end(slot);
      server = new LivingServer(spec, lane, handler.allowsPreload(), slot.binaries, pace);
      slot.server = server;
    }
    noteStray(server);
    if (stray != null) {
      handler.gap(
          "The server works in the root while no request is under way ("
              + stray
              + "), where it cannot be attacked. If that is late work for a request, raise"
              + " --timeout, a tenth of which is waited for it; otherwise turn it off.");
    }
    return server;
  }

  private void noteStray(LivingServer server) {
    stray = stray == null ? server.stray() : stray;
  }

  private void end(Slot slot) {
    if (slot.server != null) {
      noteStray(slot.server);
      slot.server.close();
      slot.server = null;
    }
  }

  private void discard(Slot slot) {
    end(slot);
    slot.binaries.close();
  }

  public void endAll() {
    slots.values().forEach(this::end);
  }

  @Override
  public void close() {
    slots.values().forEach(this::discard);
    slots.clear();
  }
}
