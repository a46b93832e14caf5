package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.system.text.Recent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Apply the audit rules to calls in their order, and remember which paths were checked. */
public final class RuleMatcher<P> {
  /** Give what the rules need of a call, whether it comes from an audit or from a clean run. */
  public interface Audited<P> {
    Request request();

    /** Give the line that is blamed. */
    Site site();

    Example.Event event(Example.Part part, P path);

    /** Say whether an earlier call and this one are a single call to their user. */
    default boolean isOneCallWith(Audited<P> earlier) {
      return false;
    }
  }

  private record Checks<P>(Audited<P> last, @Nullable Audited<P> earlier) {}

  private final List<AuditRule> rules = AuditRule.all();
  private final Map<P, Checks<P>> checks;
  private final boolean endless;

  /**
   * Start with no checks.
   *
   * @param endless whether the calls may never end. Then only recent checks are remembered, and
   *     each only until its path is used, since a later use may belong to another job
   */
  public RuleMatcher(boolean endless) {
    this.endless = endless;
    checks = endless ? new Recent<>() : new HashMap<>();
  }

  /** Judge one path of a call, and give a flag for each rule that it breaks. */
  public List<FlaggedSite> match(Audited<P> call, int index, P path, Supplier<Exposure> exposure) {
    Checks<P> before = endless ? checks.remove(path) : checks.get(path);
    Audited<P> check =
        before == null
            ? null
            : call.isOneCallWith(before.last()) ? before.earlier() : before.last();
    if (call.request().checks()) {
      checks.put(path, new Checks<>(call, check));
      return List.of();
    }
    List<FlaggedSite> flags = new ArrayList<>(0);
    for (AuditRule rule : rules) {
      if (rule.flags(call.request(), index, check != null)) {
        Example.Event use = call.event(Example.Part.USE, path);
        flags.add(
            new FlaggedSite(
                rule.name(),
                call.site(),
                1,
                exposure.get(),
                rule.showsCheck() && check != null
                    ? List.of(check.event(Example.Part.CHECK, path), use)
                    : List.of(use),
                FlaggedSite.damageOf(call.request())));
      }
    }
    return flags;
  }
}
