package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;

/** Find one kind of harm in a run, and say all that reports say of it. */
public interface HarmKind {
  String OWNERS =
      "The attacker ran as the target's user, so a defence that checks owners could not hold."
          + " --attacker other-user tests one.";

  Harm harm();

  /** Give what tells its findings from others at the same site. It is part of their ids. */
  default String key() {
    return harm().name();
  }

  /** Say what the target does, as in "deletes a file outside the root". */
  String title();

  Severity severity();

  int cwe(Timing timing);

  /** Say how to fix it, given the shape of the code that does it. */
  String fix(Language language, Shape shape);

  /** Say what the model leaves out that bears on it. */
  default List<String> caveats() {
    return List.of();
  }

  /** Say whether it shows that a call left its territory. */
  default boolean hitsDecoy() {
    return false;
  }

  /** Say whether the input leads the target to it, and no link of the attacker's does. */
  default boolean comesOfInput() {
    return false;
  }

  /**
   * Say whether it counts only as a defeated check: the target succeeds, yet refuses the same move
   * when that is planted.
   */
  default boolean needsDefeatedCheck() {
    return false;
  }

  /** Say whether it is no harm in a run that leaves out some of the usual work. */
  default boolean mayBeHeldBack() {
    return false;
  }

  /** Say whether the target wrote over what it had read, which may be a repair. */
  default boolean wasRewritten() {
    return false;
  }

  /** Rate how well a call can explain it, from 0 for not at all to 2. */
  default int fit(Request request) {
    return request.operation() == Operation.OPEN ? 2 : 0;
  }

  /** Look for it once the target has ended, before the moves are undone. */
  void find(Evidence run, Blame blame);

  /** Look for it in what the scenario's own code threw after an attack. */
  default void findIn(Throwable thrown, Blame blame) {}
}
