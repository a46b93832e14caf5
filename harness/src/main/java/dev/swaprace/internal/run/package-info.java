/** One run of a target under one schedule. */
@NullMarked
package dev.swaprace.internal.run;

import org.jspecify.annotations.NullMarked;
