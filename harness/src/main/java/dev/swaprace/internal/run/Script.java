package dev.swaprace.internal.run;

import dev.swaprace.internal.report.Schedule;
import java.util.List;
import java.util.Set;

/**
 * Hold what a scenario's own code asked for.
 *
 * @param actions the scripted moves; none for a search
 * @param everyCall whether the one scripted move has no trigger, and is to be tried before every
 *     call
 * @param supplied the names for which decoy content is supplied
 * @param forbidden the audit rules whose flags are errors
 */
public record Script(
    List<Schedule.Action> actions,
    boolean everyCall,
    Set<String> supplied,
    Set<String> forbidden) {}
