package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Spelling;
import dev.swaprace.internal.model.options.RuleName;

/** Flag a destructive call that names an absolute path, even with a descriptor beside it. */
final class AbsolutePath implements AuditRule {
  @Override
  public RuleName name() {
    return RuleName.ABSOLUTE_PATH;
  }

  @Override
  public String title() {
    return "makes a destructive call on an absolute path";
  }

  @Override
  public boolean flags(Request request, int index, boolean checked) {
    return request.destructive()
        && request.paths().get(index).spelling() == Spelling.ABSOLUTE
        && !request.flags().contains(Flag.IN_ROOT);
  }
}
