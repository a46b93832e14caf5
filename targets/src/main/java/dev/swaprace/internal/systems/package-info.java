/** The vulnerable and fixed versions of the five systems. */
@NullMarked
package dev.swaprace.internal.systems;

import org.jspecify.annotations.NullMarked;
