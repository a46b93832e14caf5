package dev.swaprace.internal.judge;

import dev.swaprace.internal.model.report.Judgement;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hold what the judge says of one harm of one run.
 *
 * @param judgement none where there was no move
 * @param guardCall the index of the guard's call in that run, or -1
 */
public record Ruling(
    Severity severity,
    Timing timing,
    @Nullable Judgement judgement,
    int guardCall,
    List<String> caveats) {}
