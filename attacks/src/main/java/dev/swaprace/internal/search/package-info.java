/** From a scenario to its report: clean runs, schedules, runs, findings. */
@NullMarked
package dev.swaprace.internal.search;

import org.jspecify.annotations.NullMarked;
