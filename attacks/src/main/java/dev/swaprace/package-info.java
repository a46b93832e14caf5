/**
 * Write scenarios. A test needs only {@link dev.swaprace.Sandbox} and {@code @RaceTest}; {@link
 * dev.swaprace.Swap} scripts a move by hand. Packages named {@code internal} are not for use.
 */
@NullMarked
package dev.swaprace;

import org.jspecify.annotations.NullMarked;
