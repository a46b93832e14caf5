package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;
import java.util.stream.IntStream;

/** Find a target that blocked on a FIFO, or never finished after a move. */
final class Hang implements HarmKind {
  @Override
  public Harm harm() {
    return Harm.HANG;
  }

  @Override
  public String title() {
    return "can be made to hang";
  }

  @Override
  public Severity severity() {
    return Severity.WARNING;
  }

  @Override
  public int cwe(Timing timing) {
    return 400;
  }

  @Override
  public String fix(Language language, Shape shape) {
    return "open with O_NONBLOCK (O_DIRECTORY for a directory) and check the type on the"
        + " descriptor; bound every retry"
        + (language == Language.JAVA ? "; or let dev.swaprace.safedir.SafeDir open it" : "");
  }

  @Override
  public int fit(Request request) {
    return request.opens() && !request.flags().contains(Flag.NONBLOCK) ? 2 : 1;
  }

  @Override
  public void find(Evidence run, Blame blame) {
    run.blockedOn().forEach(path -> blame.file(this, "blocked on the FIFO", path));
    if (run.endless() && !run.fired().isEmpty() && run.blockedOn().isEmpty()) {
      Fired last = run.fired().get(run.fired().size() - 1);
      blame.call(this, firstLookup(run.trace(), last), last.action().entry(), "never finished");
    }
  }

  /** Find the first call that met a move. For a planted one, that need not be the run's first. */
  private static int firstLookup(List<Call> trace, Fired move) {
    int from = Math.max(0, move.call());
    return IntStream.range(from, trace.size())
        .filter(i -> trace.get(i).step(move.action().entry()) != null)
        .findFirst()
        .orElse(from);
  }
}
