package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Spelling;
import dev.swaprace.internal.model.options.RuleName;

/** Flag a destructive call whose relative name passes through directories. */
final class MultiComponent implements AuditRule {
  @Override
  public RuleName name() {
    return RuleName.MULTI_COMPONENT;
  }

  @Override
  public String title() {
    return "makes a destructive call on a relative path of several components";
  }

  @Override
  public boolean flags(Request request, int index, boolean checked) {
    PathArgument path = request.paths().get(index);
    return request.destructive()
        && path.spelling() != Spelling.ABSOLUTE
        && path.components() > 1
        && !request.flags().contains(Flag.CONFINED);
  }
}
