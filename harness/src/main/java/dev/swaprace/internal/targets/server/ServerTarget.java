package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Host;
import dev.swaprace.internal.run.Target;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.targets.command.Programs;

/** Attack a server's calls while a client is at work. */
public final class ServerTarget implements Target {
  private final ServerSpec spec;
  private final Client client;
  private final Servers servers;
  private final Programs programs;
  private Language language = Language.C;

  public ServerTarget(ServerSpec spec, Client client, Servers servers, Programs programs) {
    this.spec = spec;
    this.client = client;
    this.servers = servers;
    this.programs = programs;
  }

  @Override
  public Language language() {
    return language;
  }

  @Override
  public Host keptIn() {
    return Host.SERVER;
  }

  @Override
  public void prepare(Lane lane, CallHandler handler) {
    language = server(lane, handler).language;
  }

  private LivingServer server(Lane lane, CallHandler handler) {
    programs.requireInterceptor(lane.workspace().sessions());
    lane.prepareSurroundings();
    return servers.get(spec, lane, handler);
  }

  @Override
  public Ending execute(Lane lane, CallHandler handler) {
    LivingServer server = server(lane, handler);
    if (server.failure == null) {
      return server.serve(handler, client);
    }
    handler.gap(server.failure);
    return new Ending(
        Ending.Status.FAILED,
        -1,
        null,
        "had no server. " + server.failure,
        server.resident.output());
  }
}
