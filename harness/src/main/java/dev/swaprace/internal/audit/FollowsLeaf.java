package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.options.RuleName;

/** Flag a destructive call that would follow a link in its last component. */
final class FollowsLeaf implements AuditRule {
  @Override
  public RuleName name() {
    return RuleName.FOLLOWS_LEAF;
  }

  @Override
  public String title() {
    return "makes a destructive call that would follow a link";
  }

  @Override
  public boolean concernsLeaf() {
    return true;
  }

  @Override
  public boolean flags(Request request, int index, boolean checked) {
    return request.destructive()
        && request.follows(index)
        && request.paths().get(index).components() > 0
        && !request.flags().contains(Flag.CONFINED);
  }
}
