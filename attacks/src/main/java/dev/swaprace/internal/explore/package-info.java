/**
 * Choose the schedules to run. {@link dev.swaprace.internal.explore.Answer} is the table of what to
 * try, and {@link dev.swaprace.internal.explore.Frontier} holds what is still to be tried.
 */
@NullMarked
package dev.swaprace.internal.explore;

import org.jspecify.annotations.NullMarked;
