/** The agent's entry point: {@code -javaagent:swaprace-agent.jar[=options]}. */
@NullMarked
package dev.swaprace.agent;

import org.jspecify.annotations.NullMarked;
