package dev.swaprace.internal.search;

/**
 * Hold the type that the deprecated {@code Scenario.definition()} returns, which released programs
 * link against.
 */
public record Subject(ScenarioDefinition definition) {}
