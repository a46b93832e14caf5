/** What became of each finding between two reports. */
@NullMarked
package dev.swaprace.internal.compare;

import org.jspecify.annotations.NullMarked;
