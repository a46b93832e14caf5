package dev.swaprace.internal.migration;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Timing;
import java.util.List;
import java.util.function.Function;

/**
 * Call a harm a race where only a move in mid-run shows it at its site, even if the code simply
 * follows links; and give a hole in a guard the id of a link that is followed.
 */
final class IdsOf4d75741 implements IdScheme {
  @Override
  public Function<Found, String> inSearch(String scenario, List<Call> clean) {
    return found ->
        found.check() == null
            ? Text.digest(12, found.bug(), Timing.PLANTED.name(), "")
            : Text.digest(12, found.bug(), Timing.RACE.name(), found.check());
  }

  @Override
  public String inAudit(String audit, Finding flag) {
    return flag.cause();
  }
}
