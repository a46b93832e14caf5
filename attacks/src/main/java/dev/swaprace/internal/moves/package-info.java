/** The moves that come with Swaprace, one to a file. */
@NullMarked
package dev.swaprace.internal.moves;

import org.jspecify.annotations.NullMarked;
