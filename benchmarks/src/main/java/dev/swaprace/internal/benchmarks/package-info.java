/** Long runs and timings. Each figure is a ratio or a count, taken within one run. */
@NullMarked
package dev.swaprace.internal.benchmarks;

import org.jspecify.annotations.NullMarked;
