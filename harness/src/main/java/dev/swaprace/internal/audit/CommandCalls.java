package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Hand the calls of an intercepted command to an auditor. */
public final class CommandCalls implements CallHandler {
  private static final Caller COMMAND = new Caller.Audited(List.of(), "");

  private final Auditor auditor;

  public CommandCalls(Auditor auditor) {
    this.auditor = auditor;
  }

  @Override
  public @Nullable Call before(Request request, int thread, IntFunction<List<Frame>> frames) {
    auditor.observe(request, "/proc/" + thread, COMMAND);
    return null;
  }

  @Override
  public void gap(String reason) {
    auditor.gap(reason);
  }

  @Override
  public void note(String note) {
    auditor.note(note);
  }
}
