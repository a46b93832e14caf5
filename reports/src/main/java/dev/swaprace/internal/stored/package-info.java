/** Loading the reports that this or an earlier release has written. */
@NullMarked
package dev.swaprace.internal.stored;

import org.jspecify.annotations.NullMarked;
