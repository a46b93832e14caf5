package dev.swaprace.internal.audit;

import dev.swaprace.internal.call.Flag;
import dev.swaprace.internal.call.Request;
import dev.swaprace.internal.call.Spelling;

/** Flag a destructive call that names an absolute path, even with a descriptor beside it. */
final class AbsolutePath implements AuditRule {
  @Override
  public String name() {
    return "absolute-path";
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
