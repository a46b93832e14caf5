/** Targets that are Java methods, run in a worker JVM which reports each call over a pipe. */
@NullMarked
package dev.swaprace.internal.targets.worker;

import org.jspecify.annotations.NullMarked;
