package dev.swaprace.internal.targets.suite;

/**
 * Say which calls of a test's run are raced.
 *
 * @param pauses how often the test looks at a file before the last of them
 */
public record Span(Episode episode, int pauses) {}
