/** The moves of one run, as planned and as made. */
@NullMarked
package dev.swaprace.internal.model.schedule;

import org.jspecify.annotations.NullMarked;
