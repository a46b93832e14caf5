package dev.swaprace.internal.targets;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.Target;
import dev.swaprace.internal.targets.command.CommandTarget;
import dev.swaprace.internal.targets.command.Programs;
import dev.swaprace.internal.targets.inprocess.InProcessTarget;
import dev.swaprace.internal.targets.inprocess.ThisJvm;
import dev.swaprace.internal.targets.server.Client;
import dev.swaprace.internal.targets.server.Pace;
import dev.swaprace.internal.targets.server.ServerSpec;
import dev.swaprace.internal.targets.server.ServerTarget;
import dev.swaprace.internal.targets.server.Servers;
import dev.swaprace.internal.targets.worker.WorkerTarget;
import dev.swaprace.internal.targets.worker.Workers;
import java.util.List;

/** Make the targets of one job, and hold what they keep from run to run, such as a worker JVM. */
public final class Targets implements AutoCloseable {
  private final Programs programs = new Programs();
  private final Workers workers = new Workers();
  private final ThisJvm jvm = new ThisJvm();
  private final Servers servers;
  private Runnable onRestart = () -> {};

  /** Take what all jobs learn of the scenario's server. */
  public Targets(Pace pace) {
    servers = new Servers(pace);
  }

  public Target command(List<String> command, Options options) {
    return new CommandTarget(command, options, programs);
  }

  public Target method(List<String> arguments, Options options) {
    return new WorkerTarget(arguments, options, workers);
  }

  public Target code(InProcessTarget.Code code) {
    return new InProcessTarget(code, jvm);
  }

  public Target server(ServerSpec spec, Client client) {
    return new ServerTarget(spec, client, servers, programs);
  }

  public Client client(List<String> command, Options options) {
    return Client.command(command, options, programs);
  }

  /** Say how to end a host that outlives the scenario, when the next run needs fresh state. */
  public void whenRestarted(Runnable end) {
    onRestart = end;
  }

  /** End the worker JVMs and the servers, so that the next run has fresh state. */
  public void restart() {
    onRestart.run();
    servers.endAll();
    workers.endAll();
  }

  @Override
  public void close() {
    workers.endAll();
    servers.close();
    programs.close();
  }
}
