package dev.swaprace.internal.audit;

import dev.swaprace.internal.call.Flag;
import dev.swaprace.internal.call.PathArgument;
import dev.swaprace.internal.call.Request;
import dev.swaprace.internal.call.Spelling;

/** Flag a destructive call whose relative name passes through directories. */
final class MultiComponent implements AuditRule {
  @Override
  public String name() {
    return "multi-component";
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
