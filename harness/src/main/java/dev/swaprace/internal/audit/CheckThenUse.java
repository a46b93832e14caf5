package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.options.RuleName;
import dev.swaprace.model.Operation;

/**
 * Flag a use that looks a checked path up again. A bare name that is not followed passes: nothing
 * can redirect it.
 */
final class CheckThenUse implements AuditRule {
  @Override
  public RuleName name() {
    return RuleName.CHECK_THEN_USE;
  }

  @Override
  public String title() {
    return "checks a path, then looks it up again to use it";
  }

  @Override
  public boolean showsCheck() {
    return true;
  }

  @Override
  public boolean flags(Request request, int index, boolean checked) {
    PathArgument path = request.paths().get(index);
    boolean uses =
        request.destructive()
            || request.operation() == Operation.OPEN
            || request.operation() == Operation.CHDIR
            || request.operation() == Operation.EXEC;
    boolean redirectable =
        path.components() > 1 || (path.components() == 1 && request.follows(index));
    return checked && uses && redirectable && !request.flags().contains(Flag.CONFINED);
  }
}
