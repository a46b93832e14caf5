/** Targets that run in the JVM of the search. */
@NullMarked
package dev.swaprace.internal.targets.inprocess;

import org.jspecify.annotations.NullMarked;
