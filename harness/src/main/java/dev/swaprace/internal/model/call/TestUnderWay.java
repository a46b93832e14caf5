package dev.swaprace.internal.model.call;

import dev.swaprace.internal.model.fix.Language;

/**
 * Name the test that a stack shows to be running, as those of Go and Rust do.
 *
 * @param name as its runner knows it
 * @param process the id of the process that runs it
 */
public record TestUnderWay(Language language, String name, int process) {}
