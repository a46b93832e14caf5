package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Obstacle;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;

/**
 * Find a connection to a decoy socket. Nobody listens on it, so that no target waits for an answer,
 * and so here alone the trace is the evidence.
 */
final class Connect implements DecoyHarm {
  @Override
  public Harm harm() {
    return Harm.CONNECT;
  }

  @Override
  public String title() {
    return "connects to a socket outside the root";
  }

  @Override
  public String fix(Language language, Shape shape) {
    return "open the socket with O_PATH | O_NOFOLLOW below a pinned directory, check it on that"
        + " descriptor, and connect to /proc/self/fd/<fd>";
  }

  @Override
  public void find(Evidence run, Blame blame) {
    for (int index = 0; index < run.trace().size(); index++) {
      Call call = run.trace().get(index);
      Lookup socket = call.subject();
      if (call.operation() == Operation.CONNECT
          && call.injected() == 0
          && socket.outside()
          && socket.obstacle() == Obstacle.NONE) {
        blame.call(this, index, socket.name(), "connected to " + blame.show(socket.reached()));
      }
    }
  }
}
