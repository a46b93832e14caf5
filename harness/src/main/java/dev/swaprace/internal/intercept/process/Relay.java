package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Forwarding;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.SiteSource;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Pass the calls of a program that outlives its runs to whichever handler has its turn. */
final class Relay extends Forwarding {
  /** The threads that have made a call, by which the program's processes are known. */
  final Set<Integer> callers = ConcurrentHashMap.newKeySet();

  volatile CallHandler handler;
  volatile boolean stopping;

  /** False if only the calls of the program's descendants are wanted. */
  final boolean observesLeader;

  Relay(CallHandler first, boolean observesLeader) {
    this.observesLeader = observesLeader;
    handler = first;
  }

  @Override
  public @Nullable Call before(Request request, int thread, SiteSource source) {
    callers.add(thread);
    return super.before(request, thread, source);
  }

  @Override
  protected CallHandler next() {
    return handler;
  }

  @Override
  public boolean exhausted() {
    if (handler.exhausted()) {
      stopping = true;
    }
    return stopping;
  }
}
