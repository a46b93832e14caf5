/** The fuzzer: schedules of any length, injected faults and generated trees. */
@NullMarked
package dev.swaprace.internal.fuzz;

import org.jspecify.annotations.NullMarked;
