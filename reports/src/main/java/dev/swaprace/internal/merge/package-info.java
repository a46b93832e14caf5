/** Putting reports together, and accepting their findings. */
@NullMarked
package dev.swaprace.internal.merge;

import org.jspecify.annotations.NullMarked;
