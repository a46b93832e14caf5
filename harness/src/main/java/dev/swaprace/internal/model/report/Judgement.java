package dev.swaprace.internal.model.report;

import dev.swaprace.internal.model.call.Site;
import org.jspecify.annotations.Nullable;

/**
 * Say why a move does its harm.
 *
 * @param guard the check that is defeated or has a hole
 * @param source the file that does the harm, as {@code --follows-links} names it
 * @param meant whether that option lets it pass
 */
public record Judgement(Flaw kind, @Nullable Site guard, String source, boolean meant) {}
