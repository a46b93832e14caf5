/** Take a scenario from its clean runs to its report. */
@NullMarked
package dev.swaprace.internal.search;

import org.jspecify.annotations.NullMarked;
