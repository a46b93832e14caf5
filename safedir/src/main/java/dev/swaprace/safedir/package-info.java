/**
 * {@link dev.swaprace.safedir.SafeDir}: file operations that a swapped directory cannot redirect.
 */
@NullMarked
package dev.swaprace.safedir;

import org.jspecify.annotations.NullMarked;
