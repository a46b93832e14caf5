package dev.swaprace.internal.model.schedule;

/**
 * Record a move that was made.
 *
 * @param call the index in the trace of the call that it came before, or -1 for before the start
 */
public record Fired(Schedule.Action action, int call) {}
