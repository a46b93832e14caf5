/** Audit the JVM that the agent is attached to. These classes live in a loader of their own. */
@NullMarked
package dev.swaprace.internal.agent;

import org.jspecify.annotations.NullMarked;
